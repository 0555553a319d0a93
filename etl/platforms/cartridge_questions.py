"""The questions of a cartridge's quizzes and question banks, which are in QTI 1.2."""

from collections import defaultdict
from typing import NamedTuple

from ...ontology.restrictions import Condition
from .conditions import build_exercise_columns, combine_any
from .export import Export
from .fingerprints import compute_fingerprint
from .markup import Element, plain_text, value, values
from .questions import Question

UNFILED_BANK = "Unfiled Questions"
"""The bank that Canvas makes by itself."""


class Item(NamedTuple):
    question: Question
    fingerprint: str
    """Equal for the copies of a question in a bank and in quizzes."""


class QuestionCollector:
    def __init__(self) -> None:
        self._items: dict[str, Item] = {}
        self._banks: dict[str | None, list[str]] = defaultdict(list)
        self._chapters: dict[str, str] = {}
        self._quiz_conditions: dict[str, list[Condition]] = defaultdict(list)
        """By fingerprint."""
        self._staff_only: set[str] = set()

    def add_bank(self, bank: Element, resource: str, is_for_staff: bool) -> None:
        """Call before `add_quiz`, as quizzes draw from banks."""
        title = _get_field(bank, "bank_title")
        ids = self._add_items(bank.findall(".//{*}item"), resource, None if title == UNFILED_BANK else title)
        for name in {bank.get("ident"), resource}:
            self._banks[name] += ids
        self._staff_only.update(ids if is_for_staff else ())

    def add_quiz(self, documents: list[Element], resource: str, chapter: str | None, condition: Condition) -> None:
        """Canvas has two `documents` for a quiz: the standard one, and one with every question and random group."""
        items = [item for document in documents for item in document.iterfind(".//{*}section//{*}item")]
        ids = self._add_items(items, resource, None)
        ids += [
            id for item in items if (id := _get_field(item, "assessment_question_identifierref") or "") in self._items
        ]
        for document in documents:
            ids += [id for bank in values(document, ".//{*}sourcebank_ref") for id in self._banks[bank]]
        for id in dict.fromkeys(ids):
            self._quiz_conditions[self._items[id].fingerprint].append(condition)
            if chapter:
                self._chapters.setdefault(id, chapter)

    def add_exercises(self, export: Export, course: str) -> None:
        for id, (question, fingerprint) in self._items.items():
            conditions = self._quiz_conditions.get(fingerprint, [id not in self._staff_only])
            columns = build_exercise_columns(combine_any(conditions))
            question.add_to(export, id, course, chapter=self._chapters.get(id), **columns)

    def _add_items(self, elements: list[Element], resource: str, category: str | None) -> list[str]:
        """Return the exercises' ids. An `ident` is unique only in its file, so one that is taken gets a prefix."""
        ids, fingerprints = [], set()
        for element in elements:
            if _get_field(element, "question_type") == "text_only_question":
                continue
            item = _read_item(element, category)
            ident = element.get("ident") or f"{resource}-{element.sourceline}"
            bank_ident = _get_field(element, "assessment_question_identifierref")
            id = next(
                id
                for id in (bank_ident, ident, f"{resource}-{ident}", f"{resource}-{ident}-{item.fingerprint}")
                if id and self._items.get(id, item).fingerprint == item.fingerprint
            )
            # Canvas's second document repeats the questions of the first.
            is_in_first_document = element.getroottree().getroot() is elements[0].getroottree().getroot()
            if is_in_first_document or item.fingerprint not in fingerprints:
                self._items.setdefault(id, item)
                ids.append(id)
                fingerprints.add(item.fingerprint)
        return ids


def _read_item(element: Element, category: str | None) -> Item:
    stem = value(element, "{*}presentation//{*}material/{*}mattext")
    analysis = value(element, "{*}itemfeedback[@ident='general_fb']//{*}mattext")
    title = None if element.get("title") == "Question" else element.get("title")
    choices = values(element, "{*}presentation//{*}response_label//{*}mattext")
    return Item(
        Question(title, plain_text(stem), plain_text(analysis), category, []), compute_fingerprint(stem, choices, "")
    )


def _get_field(element: Element, label: str) -> str | None:
    fields = (*element.iterfind("{*}qtimetadata/*"), *element.iterfind("{*}itemmetadata/{*}qtimetadata/*"))
    return next((value(field, "{*}fieldentry") for field in fields if value(field, "{*}fieldlabel") == label), None)
