"""A Moodle backup's question bank, the quizzes that use it, and the attempts at them."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ...ontology.restrictions import Condition
from .backup_activities import Activity, is_finished_attempt
from .backup_outline import Backup
from .backup_pools import Pool, read_slot_pool
from .conditions import build_exercise_columns, combine_all, combine_any
from .export import Export
from .fingerprints import compute_fingerprint, number_duplicates
from .markup import Element, stream_xml, value, values, whole_number
from .questions import Question, extract_text

RIGHT = "gradedright", "mangrright"
MARKED = *RIGHT, "gradedpartial", "gradedwrong", "mangrpartial", "mangrwrong"
"""The states in which an answer ends. Part marks count as not right."""
BLANK = "gaveup"
LITERAL_FORMATS = "2", "4"
"""Moodle's codes for plain text and Markdown."""
ACCESS_RULES = "password", "subnet", "browsersecurity", ".//requiresafeexambrowser"
"""Quiz settings that admit a learner only under supervision."""


class Version(NamedTuple):
    id: str
    number: int
    status: str
    question: Question
    source_text: str | None
    answers: list[str]
    tag_ids: frozenset[str]


@dataclass
class Entry:
    """One exercise. From Moodle 4 it has versions, each with a question id of its own."""

    versions: list[Version] = field(default_factory=list)
    quiz_conditions: list[Condition] = field(default_factory=list)
    """Of each quiz that uses it."""
    possible_conditions: list[Condition] = field(default_factory=list)
    """Of each quiz whose pool may or may not hold it."""

    @property
    def current(self) -> Version:
        """The latest published version, or else the latest draft."""
        return max(self.versions, key=lambda version: (version.status != "draft", version.number))

    def build_condition(self) -> Condition:
        uses = combine_any(self.quiz_conditions) if self.quiz_conditions else combine_all(self.possible_conditions)
        return self.current.status == "ready" and uses


class QuestionBank:
    def __init__(self, backup: Backup, export: Export) -> None:
        self._export, self._course = export, backup.course
        self._entries: dict[str, Entry] = defaultdict(Entry)
        self._entry_by_question: dict[str | None, str] = {}
        self._entries_by_category: dict[str, set[str]] = defaultdict(set)
        self._category_parents: dict[str, str | None] = {}
        self._random_questions: dict[str | None, Pool] = {}
        self._descriptions: set[str] = set()
        self._embedded_answers: dict[str, list[str]] = defaultdict(list)
        self._listed_chapters: dict[str, str] = {}
        self._attempted_chapters: dict[str, str] = {}
        file = backup.package.files.get("questions.xml")
        for element in stream_xml(file, ["question", "question_category"]) if file else ():
            if element.tag == "question_category":
                self._category_parents[element.get("id", "")] = value(element, "parent")
            elif element.tag == "question" and element.get("id"):
                self._add_question(element)

    def add_attempt(self, attempt: Element, chapter: str) -> None:
        if value(attempt, "preview") == "1" or not (learner := value(attempt, "userid")):
            return
        for response in attempt.iterfind("question_usage/question_attempts/question_attempt"):
            steps = sorted(response.iterfind("steps/step"), key=lambda step: whole_number(step, "sequencenumber"))
            states = [value(step, "state") for step in steps]
            if not is_finished_attempt(attempt) or not states or states[-1] not in MARKED or BLANK in states:
                self._export.left_out["quiz questions that are blank, unmarked or in an unfinished attempt"] += 1
                continue
            question = value(response, "questionid")
            exercise = self._entry_by_question.get(question, f"version-{question}")
            self._attempted_chapters.setdefault(exercise, chapter)
            self._export.add(
                "answers",
                id=response.get("id") or f"{attempt.get('id')}.{value(response, 'slot')}",
                learner=learner,
                exercise=f"{self._course}/{exercise}",
                course=self._course,
                correct=states[-1] in RIGHT,
                # The last step may be a teacher's, days later.
                time=whole_number(attempt, "timefinish") or whole_number(steps[-1], "timecreated") or None,
            )

    def add_quiz(self, activity: Activity, condition: Condition) -> None:
        """Record the questions that `activity` lists or can draw. `condition` is when a learner may see them."""
        if activity.body is None:
            return
        is_supervised = any(value(activity.body, rule) not in (None, "-", "0") for rule in ACCESS_RULES)
        condition = combine_all([not activity.module.is_hidden, condition, None if is_supervised else True])
        slots = sorted(activity.body.iter("question_instance"), key=lambda slot: whole_number(slot, "slot"))
        contents = [content for content in map(self._resolve_slot, slots) if content not in self._descriptions]
        self._record_slots(activity.module.id, contents)
        exercises = {content for content in contents if isinstance(content, str)}
        for pool in dict.fromkeys(content for content in contents if isinstance(content, Pool)):
            if pool.is_exact:
                exercises.update(self._list_pool(pool))
            else:
                for exercise in self._list_pool(pool):
                    self._entries[exercise].possible_conditions.append(condition)
        for exercise in exercises & self._entries.keys():
            self._entries[exercise].quiz_conditions.append(condition)
            self._listed_chapters.setdefault(exercise, activity.module.chapter)

    def add_exercises(self) -> None:
        """Call after every `add_quiz`. An exercise is in the chapter of the first quiz that uses it, or once did."""
        fingerprints = number_duplicates(
            [
                (self._compute_fingerprint(entry.current), entry.current.question.title)
                for entry in self._entries.values()
            ]
        )
        current_fingerprints = set(fingerprints)
        for (id, entry), fingerprint in zip(self._entries.items(), fingerprints, strict=True):
            # A bank may have been exported when another version was current.
            others = set(map(self._compute_fingerprint, entry.versions)) - current_fingerprints
            entry.current.question.add_to(
                self._export,
                id,
                self._course,
                chapter=self._listed_chapters.get(id) or self._attempted_chapters.get(id),
                fingerprints=[fingerprint, *sorted(others)],
                **build_exercise_columns(entry.build_condition()),
            )

    def _resolve_slot(self, slot: Element) -> Pool | str | None:
        """Return the slot's pool, or the id of its entry."""
        question = value(slot, "questionid") or value(slot, "question")
        entry = value(slot, "question_reference/questionbankentryid") or self._entry_by_question.get(question, question)
        return read_slot_pool(slot) or self._random_questions.get(question) or entry

    def _record_slots(self, module: str, contents: list[Pool | str | None]) -> None:
        """A quiz report names questions by their number alone, so later loads need the exercise in each slot."""
        if contents:
            prefix = self._export.found.reading.prefix
            exercises = [f"{prefix}{self._course}/{id}" if isinstance(id, str) else None for id in contents]
            self._export.found.metadata[f"quiz-slots/{prefix}{module}/{prefix}{self._course}"] = json.dumps(exercises)

    def _compute_fingerprint(self, version: Version) -> str:
        answers = version.answers + self._embedded_answers.get(version.id, [])
        return compute_fingerprint(version.source_text, answers, self._export.found.reading.prefix)

    def _list_pool(self, pool: Pool) -> list[str]:
        exercises = (
            id
            for category in pool.list_categories(self._category_parents)
            for id in self._entries_by_category[category]
        )
        return [id for id in exercises if pool.matches_tags(self._entries[id].current.tag_ids)]

    def _add_question(self, element: Element) -> None:
        entry, category = (
            next(element.iterancestors(tag), None) for tag in ("question_bank_entry", "question_category")
        )
        id, category_id = element.get("id", ""), "" if category is None else category.get("id", "")
        type, source_text = value(element, "qtype"), value(element, "questiontext")
        exercise = id if entry is None else entry.get("id", "")
        if type == "random":  # before Moodle 4; its text says whether subcategories are included
            self._random_questions[id] = Pool(frozenset([category_id]), source_text == "1")
        elif parent := whole_number(element, "parent"):  # an embedded answer of another question
            self._embedded_answers[str(parent)].append(source_text or "")
        elif type == "description":
            self._descriptions.add(exercise)
        else:
            self._entry_by_question[id] = exercise
            self._entries_by_category[category_id].add(exercise)
            stem, analysis = (
                extract_text(value(element, name), value(element, f"{name}format") in LITERAL_FORMATS)
                for name in ("questiontext", "generalfeedback")
            )
            tags = values(element, "tags/tag/rawname")
            answers = values(element, ".//answertext") + values(element, ".//match/questiontext")
            version = Version(
                id=id,
                number=whole_number(element, "../../version"),
                status="hidden" if value(element, "hidden") == "1" else value(element, "../../status") or "ready",
                question=Question(value(element, "name"), stem, analysis, value(category, "name"), tags),
                source_text=source_text,
                answers=[] if type == "truefalse" else answers,
                tag_ids=frozenset(tag.get("id", "") for tag in element.iterfind("tags/tag")),
            )
            self._entries[exercise].versions.append(version)
