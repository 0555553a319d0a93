"""A quiz report's marks as answers. A backup has the same attempts in more detail, and replaces them in any order."""

import json
import re

import polars as pl

from ...cypher.database import Database
from ...cypher.library import query
from ...cypher.metadata import read_metadata
from ...ontology import Label
from ...ontology.graph import id_frame
from ..input import Input
from .items import Item, format_module_id, normalize_title, to_frame
from .model import Report

ID_PREFIX = "quiz-report/"
"""Starts the source id of an answer from a report."""
PLACEHOLDER = r"/module-[^/]+/question-\d+$"
"""Ends the id of an exercise that stands for a quiz's slot, whose question is random or unknown."""
ANSWER_SCHEMA = pl.Schema(dict.fromkeys(("learner", "exercise", "id"), pl.String) | {"time": pl.Int64})
MAX_ZONE_SHIFT_MINUTES, ZONE_STEP_MINUTES = 26 * 60, 15

minute = (pl.col("time") // 60).alias("minute")
is_reported = pl.col("id").str.starts_with(ID_PREFIX).fill_null(False)


def read_answers(load_input: Input, database: Database | None, courses: list[str]) -> pl.DataFrame:
    """Return the answers in `courses`, from the load and from the graph."""
    rows = load_input.tables["answers"].filter(pl.col("course").is_in(courses))
    stored = database.read(query("load/answers_in"), courses=courses) if database else []
    return pl.concat([rows.select(ANSWER_SCHEMA.names()).cast(ANSWER_SCHEMA), to_frame(stored, ANSWER_SCHEMA)])


def match_attempts(attempts: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Return the `learner` and `minute` of those `attempts` that are in `others`, up to one shift of time zone."""
    left, right = (rows.select("learner", minute).drop_nulls().unique() for rows in (attempts, others))
    shift = pl.col("minute_right") - pl.col("minute")
    pairs = left.join(right, on="learner").with_columns(shift=shift)
    pairs = pairs.filter(shift.abs() <= MAX_ZONE_SHIFT_MINUTES, shift % ZONE_STEP_MINUTES == 0)
    votes = pairs.group_by("shift").len().sort(-pl.col("len").cast(pl.Int64), pl.col("shift").abs(), "shift")
    # A few attempts agree with some shift by chance.
    is_shifted = len(votes) and votes["len"][0] >= max(2, min(len(left), len(right)) / 2)
    return pairs.filter(shift=votes["shift"][0] if is_shifted else 0).select("learner", "minute")


def remove_attempts(rows: pl.DataFrame, attempts: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(minute).join(attempts, on=["learner", "minute"], how="anti", maintain_order="left")


def find_quiz(report: Report, resources: list[Item], load_input: Input) -> Item | None:
    """The report does not name its quiz: use the log's submissions, else the file's name, else the only quiz."""
    quizzes = [item for item in resources if item.type == "quiz"]
    events = load_input.tables["events"].select(pl.col("learner", "resource").cast(pl.String), "time")
    stem = _strip_title(report.path.parent.name if report.path.parent.suffix else report.path.stem)
    for scores in (
        [len(match_attempts(report.cells, events.filter(resource=quiz.id))) for quiz in quizzes],
        [len(title) if (title := _strip_title(quiz.title)) in stem else 0 for quiz in quizzes],
    ):
        best, second, *_ = *sorted(scores, reverse=True), 0, 0
        if best > second:
            return quizzes[scores.index(best)]
    return quizzes[0] if len(quizzes) == 1 else None


def build_answers(
    marks: pl.DataFrame, quiz: Item, known_answers: pl.DataFrame, load_input: Input, database: Database | None
) -> pl.DataFrame:
    """Return `marks` as answers, and add a hidden exercise for each slot that has no one known question."""
    key, module_id = f"quiz-slots/{quiz.id}/{quiz.course}", format_module_id(quiz, load_input.reading.prefix)
    stored = read_metadata(database) if database else {}
    slots = json.loads(load_input.metadata.get(key) or stored.get(key) or "[]")
    numbers = marks["item"].unique(maintain_order=True).to_list()
    question_ids = dict(zip(numbers, slots, strict=True)) if len(slots) == len(numbers) else {}
    answered = set(known_answers["exercise"])
    placeholders = {
        number: id
        for number in numbers
        if (id := f"{module_id}/question-{number}") in answered or not question_ids.get(number)
    }
    answers = marks.drop_nulls("value").select(
        "learner",
        "time",
        correct="value",
        course=pl.lit(quiz.course, pl.String),
        exercise=pl.col("item").replace_strict(question_ids | placeholders, return_dtype=pl.String),
        id=pl.format("{}/{}/{}", pl.lit(ID_PREFIX + quiz.id), minute, "item"),
    )
    used = set(answers["exercise"])
    rows = [(id, f"{quiz.title}, question {number}") for number, id in placeholders.items() if id in used]
    exercises = pl.DataFrame(rows, dict.fromkeys(("exercise", "title"), pl.String), orient="row")
    course, topics = pl.lit(quiz.course, pl.String), pl.lit([quiz.title])
    load_input.tables.add("exercises", exercises.with_columns(course=course, hidden=True, topics=topics, listed=False))
    return answers


def void_superseded_answers(answers: pl.DataFrame, load_input: Input) -> None:
    """Void the stored answers from reports whose attempts a backup has too, and delete emptied placeholders."""
    reported = answers.filter(is_reported)
    remaining = remove_attempts(reported, match_attempts(reported, answers.filter(~is_reported)))
    superseded = reported.join(remaining, on="id", how="anti")
    load_input.tables.add("voided", superseded.select(voided=pl.col("id").unique(maintain_order=True)))
    emptied = set(superseded.filter(pl.col("exercise").str.contains(PLACEHOLDER))["exercise"])
    if emptied := emptied - set(remaining["exercise"]):
        obsolete = load_input.obsolete
        obsolete.nodes[Label.EXERCISE] = id_frame([*obsolete.nodes_of(Label.EXERCISE)["id"], *sorted(emptied)])


def _strip_title(title: str) -> str:
    return re.sub(r"[\W_]+", "", normalize_title(title))
