"""Matching a report's rows with user ids, by e-mail address or else by full name."""

import unicodedata
from collections import defaultdict
from collections.abc import Mapping

import polars as pl

from ...errors import InputError
from ...ontology.tables import Cell
from ..cells import parse
from ..input import Input
from .model import Report, ReportKind

type Person = tuple[tuple[str, ...], str | None, int | None]
"""The spellings of a name, an e-mail address, and the row if each row is another person."""


def match_people(report: Report, load_input: Input) -> bool:
    """Replace `row` with `learner` in `report.cells`, drop the names, and return whether anyone matched."""
    people = report.people
    if report.kind is ReportKind.QUIZ:  # without the rows of averages, which have no time
        people = people.join(report.cells, on="row", how="semi")
    person_by_row: dict[int, Person] = {
        row: (
            tuple(map(_normalize, names)),
            email and _normalize(email),
            None if email or report.kind is ReportKind.QUIZ else row,
        )
        for row, names, email in people.iter_rows()
    }
    distinct = set(person_by_row.values())
    user_ids = _find_user_ids(distinct, load_input.identities)
    if not user_ids:
        cause = "none of its people is in the other files" if load_input.identities else "it has names and no ids"
        reject_report(
            report,
            f"{cause}. Load it in one command with the course's log report, with its name column, "
            "or with a backup with user data. Names are not stored, so an earlier load of those does not help",
            load_input,
        )
        return False

    matched = [(row, user_ids[person]) for row, person in person_by_row.items() if person in user_ids]
    learners = pl.DataFrame(matched, {"row": people["row"].dtype, "learner": pl.String}, orient="row")
    learners = learners.with_columns(learner=parse(learners["learner"], Cell.LEARNER, load_input.reading))
    report.cells = report.cells.join(learners, on="row", maintain_order="left").drop("row")
    report.people = people.clear()
    rest = " The others are in no log or backup of this load, or share a name." * (len(user_ids) < len(distinct))
    load_input.notes.append(f"{report.path}: matched {len(user_ids):,} of {len(distinct):,} people.{rest}")
    return True


def reject_report(report: Report, cause: str, load_input: Input) -> None:
    """Raise `InputError` if the user named the file, and otherwise list it as skipped."""
    message = f"{report.path}: a {report.kind}, but {cause}"
    if report.is_required:
        raise InputError(f"{message}. Nothing was loaded.")
    load_input.skipped.append(message)


def _find_user_ids(people: set[Person], identities: Mapping[str, set[str]]) -> dict[Person, str]:
    ids_by_key: dict[str, set[str]] = defaultdict(set)
    for key, ids in identities.items():
        ids_by_key[_normalize(key)] |= ids
    ids_with_email = {id for key, ids in ids_by_key.items() if "@" in key for id in ids}

    claimants: dict[str, list[Person]] = defaultdict(list)
    candidates: dict[Person, set[str]] = {}
    for person in people:
        names, email, _ = person
        by_name = {id for name in names for id in ids_by_key.get(name, ())}
        by_email = ids_by_key.get(email or "", set())
        # A user who is known by another address is a namesake.
        candidates[person] = (by_email & by_name or by_email) or by_name - (ids_with_email if email else set())
        for id in candidates[person]:
            claimants[id].append(person)
    return {it[0]: id for id, it in claimants.items() if len(it) == 1 and len(candidates[it[0]]) == 1}


def _normalize(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
