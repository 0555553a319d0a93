"""Making one exercise of a question that Moodle XML, GIFT and backups describe, in one load or in several."""

from collections.abc import Collection, Mapping

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..cypher.pull import pull_edges
from ..ontology import ANSWERS, Label
from ..ontology.graph import ID, id_frame, pair_frame
from ..ontology.tables import Tables
from .exclusions import read_excluded_rows
from .history import HISTORIES, list_history_rows
from .input import Input
from .platforms.fingerprints import BANK_CODE
from .question_matching import HIDDEN_MARKER, Candidate, count_shared_questions, find_duplicates

EXERCISE = pl.col("exercise")
HAS_FINGERPRINTS = pl.col("fingerprints").is_not_null()
UPDATE_SCHEMA = pl.Schema(
    {
        "exercise": ID,
        "fingerprints": pl.List(pl.String),
        "hidden": pl.Boolean,
        "concepts": pl.List(pl.String),
        "difficulty": pl.Float64,
    }
)


def merge_duplicate_questions(load_input: Input, database: Database | None) -> None:
    """Replace each duplicate's id in `load_input`. A stored duplicate is deleted, and its answers are moved."""
    tables = load_input.tables
    candidates = _collect_candidates(tables, database, load_input.reading.prefix)
    loaded_ids = set(tables["exercises"]["exercise"])
    replacements: dict[str, Candidate] = {}
    updated = {candidate for candidate in candidates.values() if candidate.id in loaded_ids}
    for duplicate, originals in find_duplicates(candidates.values()):
        replacements[duplicate.id] = originals[0]
        for original in originals:
            original.absorb(duplicate)
        updated.update(originals)

    if database and (stored_ids := [id for id in replacements if candidates[id].is_stored]):
        tables.add("answers", _pull_answers(database, stored_ids))
        tables.add("answers", read_excluded_rows(database)["answers"].filter(EXERCISE.is_in(stored_ids)))
        obsolete = load_input.obsolete
        obsolete.nodes[Label.EXERCISE] = id_frame([*obsolete.nodes_of(Label.EXERCISE)["id"], *stored_ids])
    if replacements:
        _replace_ids(tables, replacements)
    survivors = [
        candidate
        for candidate in candidates.values()
        if candidate in updated and candidate.codes and candidate.id not in replacements
    ]
    tables.add("exercises", _build_updates(survivors))
    if count := sum(bool(survivor.bank_code and not survivor.course) for survivor in survivors):
        load_input.notes.append(
            f"Questions of a bank that have no course: {count:,}. To give them one, load it with --course."
        )
    load_input.notes += [
        f"Questions of course {bank_course} that course {backup_course} has too: {count:,}. They are separate "
        f"exercises. If it is one course, load the bank with --course {backup_course} instead."
        for (bank_course, backup_course), count in count_shared_questions(survivors, candidates.values()).items()
    ]


def _collect_candidates(tables: Tables, database: Database | None, prefix: str) -> dict[str, Candidate]:
    """Return the load's exercises that have fingerprints or a bank's id, and the stored ones that may match them."""
    exercises, ids = tables["exercises"], tables.distinct("exercise").cast(pl.String)
    candidates = {id: Candidate(id) for id in ids.filter(ids.str.contains(f"{BANK_CODE}$")).sort()}
    described = exercises.filter(HAS_FINGERPRINTS)
    candidates |= {id: Candidate(id) for id in described["exercise"]}
    for candidate in candidates.values():
        # An id that the load only refers to has no row, but starts with its course.
        candidate.course = candidate.id.rpartition("/")[0] or None if candidate.bank_code else None
    shown_ids = exercises.filter(~HAS_FINGERPRINTS, hidden=False)["exercise"]
    if database and (candidates or len(shown_ids)):
        codes = [*described["fingerprints"].explode(), *(candidate.bank_code for candidate in candidates.values())]
        parameters = {"ids": [*candidates, *shown_ids], "fingerprints": codes, "stems": described["stem"]}
        sets = {name: dict.fromkeys(filter(None, values), True) for name, values in parameters.items()}
        for record in database.read(query("questions/candidates"), **sets):
            if (id := record["exercise"]).startswith(prefix):
                candidate = candidates.setdefault(id, Candidate(id))
                candidate.is_stored = True
                candidate.update(record)
    for row in exercises.filter(EXERCISE.cast(pl.String).is_in(list(candidates))).iter_rows(named=True):
        candidates[row["exercise"]].update(row)
    return candidates


def _pull_answers(database: Database, exercises: list[str]) -> pl.DataFrame:
    pairs = pair_frame(database.read(query("questions/answerers"), exercises=exercises))
    return list_history_rows(ANSWERS, pull_edges(database, ANSWERS, pairs, HISTORIES[ANSWERS].lists))


def _replace_ids(tables: Tables, replacements: Mapping[str, Candidate]) -> None:
    """A bank's row is dropped if a backup describes the question, as the bank may hold an older version or a draft."""
    id = EXERCISE.cast(pl.String)
    described_by_backup = [old_id for old_id, original in replacements.items() if not original.bank_code]
    tables.files["exercises"] = [
        rows.remove(HAS_FINGERPRINTS, id.is_in(described_by_backup)) for rows in tables.files["exercises"]
    ]
    new_id = id.replace({old_id: original.id for old_id, original in replacements.items()}).cast(ID)
    for name in ("exercises", "answers"):
        tables.files[name] = [rows.with_columns(new_id) for rows in tables.files[name]]


def _build_updates(candidates: Collection[Candidate]) -> pl.DataFrame:
    rows = [
        (
            candidate.id,
            candidate.list_fingerprints(),
            HIDDEN_MARKER in candidate.codes or None,
            candidate.concepts or None,
            candidate.difficulty,
        )
        for candidate in candidates
    ]
    return pl.DataFrame(rows, UPDATE_SCHEMA, orient="row")
