"""The reconcile step that turns Moodle's reports into submissions, completions and answers."""

from collections.abc import Callable

import polars as pl

from ...cypher.database import Database
from ...cypher.library import query
from ...ontology.privacy import quoted
from ..input import EXAMPLES, FileRead, Input
from ..platforms import moodle_backup
from . import attempts
from .items import Catalogue, Item, is_activity_heading, is_grade_heading, match_titles, read_catalogue, to_frame
from .layouts import ROUNDING
from .model import Report, ReportKind
from .people import reject_report

SUBMITTED_TYPES = "quiz", "assign"
"""Activities that have a grade only once the work is handed in."""
KEY = ["learner", "id"]
SCORE_SCHEMA = pl.Schema(dict.fromkeys(KEY, pl.String) | {"time": pl.Int64, "score": pl.Float64})
COMPLETION_SCHEMA = pl.Schema(
    dict.fromkeys(("learner", "resource", "state"), pl.String)
    | {"finished": pl.Boolean, "time": pl.Int64, "as_of": pl.Int64}
)


def reconcile_reports(load_input: Input, database: Database | None) -> None:
    """Add the rows of `load_input.reports` that no backup, in the load or in the graph, has given already."""
    tables = load_input.tables
    has_attempts = any((file.format, file.table) == (moodle_backup.FORMAT, "answers") for file in load_input.files)
    if not (load_input.reports or (database and has_attempts)):
        return
    courses = tables.distinct("course").drop_nulls().to_list()
    if database and has_attempts and database.read(query("load/has_reported_answers"), courses=courses)[0][0]:
        attempts.void_superseded_answers(attempts.read_answers(load_input, database, courses), load_input)
    if not load_input.reports:
        return

    catalogue, completions = read_catalogue(load_input, database), [COMPLETION_SCHEMA.to_frame()]
    # The tombstone filter has run by now, so a forgotten learner is in no table.
    learners = tables.distinct("learner").cast(pl.String).implode()
    for report in load_input.reports:
        report.cells = report.cells.cast({"learner": pl.String}).filter(pl.col("learner").is_in(learners))
        add_rows = {
            ReportKind.GRADEBOOK: _add_grades,
            ReportKind.COMPLETION: _list_completions,
            ReportKind.QUIZ: _add_attempts,
        }[report.kind]
        if (rows := add_rows(report, catalogue, load_input, database)) is not None:
            completions.append(rows)
    _add_completions(pl.concat(completions, how="diagonal"), load_input, database)
    load_input.reports.clear()


def _add_grades(
    report: Report, catalogue: Catalogue, load_input: Input, database: Database | None
) -> pl.DataFrame | None:
    """Add submissions, and return the completions that they imply."""
    if (cells := _match_columns(report, catalogue.assessments, is_grade_heading, load_input)) is None:
        return None
    tables, ids = load_input.tables, cells["id"].unique().to_list()
    stored = database.read(query("load/submissions_to"), items=ids) if database else []
    loaded = tables["submissions"].select("learner", "time", "score", id="assessment").cast(SCORE_SCHEMA)
    stored = to_frame(
        ([record[name] for name in ("learner", "item", "time", "score")] for record in stored), SCORE_SCHEMA
    )
    known = pl.concat([stored, loaded], how="diagonal").unique(KEY, keep="last").select(*KEY, "score")
    # The gradebook rounds, so a score that agrees to two decimals is the known one.
    is_known = ((pl.col("score") - pl.col("value")).abs() <= ROUNDING + 1e-9).fill_null(False)
    new = cells.join(known, on=KEY, how="left", maintain_order="left").filter(~is_known)
    described = new.filter(~pl.col("id").is_in(tables["assessments"]["assessment"].cast(pl.String).implode()))
    tables.add("assessments", described.select("course", "type", "title", assessment="id").unique(maintain_order=True))
    tables.add("submissions", new.select("learner", "course", assessment="id", score="value", as_of="time"))
    _count_rows(report, "submissions", len(new), len(cells), load_input)
    handed_in = new.filter(pl.col("type").is_in(SUBMITTED_TYPES)).drop_nulls("resource")
    return handed_in.select("learner", "resource", finished=True)


def _list_completions(
    report: Report, catalogue: Catalogue, load_input: Input, database: Database | None
) -> pl.DataFrame | None:
    if (cells := _match_columns(report, catalogue.resources, is_activity_heading, load_input)) is None:
        return None
    _count_rows(report, "completions", len(cells), len(cells), load_input)
    return cells.select("learner", "time", resource="id", state="value")


def _add_attempts(
    report: Report, catalogue: Catalogue, load_input: Input, database: Database | None
) -> pl.DataFrame | None:
    """Add answers, and return the completions that they imply."""
    courses = list({item.course for item in catalogue.resources if item.course})
    known = attempts.read_answers(load_input, database, courses)
    covered = attempts.match_attempts(report.cells, known.filter(~attempts.is_reported))
    marks, answer_count = attempts.remove_attempts(report.cells, covered), report.cells["value"].count()
    if marks.is_empty():
        _count_rows(report, "answers", 0, answer_count, load_input)
        return None
    if not (quiz := attempts.find_quiz(report, catalogue.resources, load_input)):
        cause = "it does not name its quiz. Put the quiz's title in the file's name, or load the log of its attempts"
        reject_report(report, cause, load_input)
        return None
    answers = attempts.build_answers(marks, quiz, known, load_input, database)
    load_input.tables.add("answers", answers)
    _count_rows(report, "answers", len(answers), answer_count, load_input)
    if unmarked_count := marks["value"].null_count():
        load_input.skipped.append(f"{report.path}: questions that were not answered or not marked: {unmarked_count:,}")
    return marks.select("learner", resource=pl.lit(quiz.id), finished=True)


def _add_completions(rows: pl.DataFrame, load_input: Input, database: Database | None) -> None:
    """A report states either `state` or `finished`, so the other keeps its known value."""
    key, tables = ["learner", "resource"], load_input.tables
    stored = database.read(query("load/completions_of"), items=rows["resource"].unique().to_list()) if database else []
    loaded = tables["completions"].select(COMPLETION_SCHEMA.names()).cast(COMPLETION_SCHEMA)

    def merge_rows(*frames: pl.DataFrame) -> pl.DataFrame:
        ordered = pl.concat(frames).sort("time", maintain_order=True)
        return ordered.group_by(key, maintain_order=True).agg(pl.all().last(ignore_nulls=True))

    known = merge_rows(to_frame(stored, COMPLETION_SCHEMA), loaded)
    both = merge_rows(rows).join(known, on=key, how="left", suffix="_known", maintain_order="left")
    state, finished, known_state = pl.col("state"), pl.col("finished"), pl.col("state_known")
    is_later = pl.col("time").fill_null(0) >= pl.col("time_known").fill_null(0)
    has_new_state = state.is_not_null() & (known_state.is_null() | ((state != known_state) & is_later))
    new = both.filter(has_new_state | (finished & pl.col("finished_known").ne_missing(True))).select(
        *key,
        state=pl.when(has_new_state).then(state).otherwise(known_state),
        time=pl.when(has_new_state).then("time").otherwise("time_known"),
        finished=pl.coalesce(finished, "finished_known", False),
        # So that the row replaces a snapshot's.
        as_of=pl.when(pl.col("as_of_known").is_not_null()).then(pl.max_horizontal("as_of_known", "time")),
    )
    tables.add("completions", new)


def _match_columns(
    report: Report, items: list[Item], matches: Callable[[str, str], bool], load_input: Input
) -> pl.DataFrame | None:
    """Return the cells with their items' fields, or None if no column matches."""
    headings = dict(report.cells.select("index", "item").unique(maintain_order=True).iter_rows())
    matched = match_titles(headings, items, matches)
    if headings and not matched:
        cause = (
            "its columns match the activities of no one course. Load it with that course's backup or log report, "
            "and if several courses have these titles, add --course ID"
        )
        reject_report(report, cause, load_input)
        return None
    if unmatched := [quoted(heading) for index, heading in headings.items() if index not in matched]:
        more = f" and {len(unmatched) - EXAMPLES:,} more" * (len(unmatched) > EXAMPLES)
        load_input.skipped.append(
            f"{report.path}: columns that are totals, or match no single known activity (a backup lists them all): "
            f"{', '.join(unmatched[:EXAMPLES])}{more}"
        )
    schema = pl.Schema({"index": pl.Int64} | dict.fromkeys(Item._fields, pl.String))
    fields = to_frame(((index, *item) for index, item in matched.items()), schema)
    return report.cells.join(fields, on="index", maintain_order="left")


def _count_rows(report: Report, table: str, new_count: int, row_count: int, load_input: Input) -> None:
    if new_count:
        load_input.files.append(FileRead(str(report.path), report.kind.value, table, new_count))
    if new_count < row_count:
        load_input.notes.append(f"{report.path}: {table} that are known already: {row_count - new_count:,}.")
