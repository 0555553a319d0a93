"""Deciding which exercises are the same question. `question_identity.py` applies the result to a load."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from .platforms.fingerprints import BANK_CODE, FINGERPRINT

HIDDEN_MARKER = "hidden-in-bank"
"""Among `fingerprints`, it records that a bank hid the question, so that the next backup does not show it again."""


@dataclass(eq=False)
class Candidate:
    """What the graph and the load say about one exercise id."""

    id: str
    is_stored: bool = False
    course: str | None = None
    text: tuple[str | None, ...] | None = None
    """The title, stem and analysis."""
    fingerprint: str | None = None
    """Of the current version."""
    codes: set[str] = field(default_factory=set)
    """Every entry of its `fingerprints`."""
    as_of: int = 0
    is_hidden: bool = False
    concepts: list[str] = field(default_factory=list)
    difficulty: float | None = None

    @property
    def bank_code(self) -> str | None:
        """The last part of its id, if the id was made from a bank."""
        match = re.search(f"{BANK_CODE}$", self.id)
        return match and match[0]

    def update(self, row: Mapping[str, Any]) -> None:
        """Add a row of `exercises`, which is later than those added before."""
        self.course = row["course"] or self.course
        if row["stem"]:
            self.text = row["title"], row["stem"], row["analysis"]
        if row["hidden"] is not None:
            self.is_hidden = row["hidden"]
        if row["fingerprints"]:
            self.codes.update(row["fingerprints"])
            if (row["as_of"] or 0) >= self.as_of:
                self.fingerprint, self.as_of = row["fingerprints"][0], row["as_of"] or 0
        elif row["hidden"] is False:  # the user's own table
            self.codes.discard(HIDDEN_MARKER)
        self.concepts = row["concepts"] or self.concepts
        self.difficulty = self.difficulty if row["difficulty"] is None else row["difficulty"]

    def absorb(self, duplicate: Candidate) -> None:
        self.codes |= duplicate.codes
        self.concepts = list(dict.fromkeys(self.concepts + duplicate.concepts))
        self.difficulty = duplicate.difficulty if self.difficulty is None else self.difficulty
        # A hidden draft does not hide the published version.
        if duplicate.is_hidden and duplicate.fingerprint == self.fingerprint:
            self.is_hidden = True
            self.codes.add(HIDDEN_MARKER)

    def list_fingerprints(self) -> list[str]:
        return sorted(self.codes, key=lambda code: (code != self.fingerprint, code))


def find_duplicates(candidates: Collection[Candidate]) -> Iterator[tuple[Candidate, list[Candidate]]]:
    """Yield each duplicate with the exercises that it duplicates: several, if it has no course.

    Only an exercise from a bank can be a duplicate. The id that is kept is a backup's, else that of a described
    exercise, else that of one with a course, else a stored one.
    """
    _infer_fingerprints(candidates)
    originals: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in sorted(candidates, key=_get_rank):
        matches = [
            original
            for original in originals.get(candidate.fingerprint or "", ())
            if candidate.bank_code
            and (candidate.course == original.course or None in (candidate.course, original.course))
        ]
        if matches:
            yield candidate, matches
        else:
            for code in candidate.codes:
                originals[code].append(candidate)


def count_shared_questions(loaded: Collection[Candidate], known: Collection[Candidate]) -> Counter[tuple[str, str]]:
    """Count the `loaded` bank questions that a backup of another course has, by the bank's and the backup's course."""
    backup_courses = {code: each.course for each in known if each.course and not each.bank_code for code in each.codes}
    return Counter(
        (each.course, backup_course)
        for each in loaded
        if each.bank_code and each.course and (backup_course := backup_courses.get(each.fingerprint or ""))
    )


def _get_rank(candidate: Candidate) -> tuple[bool, bool, bool, bool, str]:
    is_described = candidate.is_stored or candidate.text is not None
    return bool(candidate.bank_code), not is_described, not candidate.course, not candidate.is_stored, candidate.id


def _infer_fingerprints(candidates: Collection[Candidate]) -> None:
    """Give a fingerprint to exercises from a graph in format 1, and to ids that a load only refers to.

    It is that of the question which once had their id, or else of the only question with their text.
    """
    by_code: dict[str | None, str] = {}
    by_text: dict[tuple[str | None, ...] | None, set[str]] = defaultdict(set)
    for candidate in candidates:
        if candidate.fingerprint:
            by_code |= {
                code: code if re.fullmatch(FINGERPRINT, code) else candidate.fingerprint for code in candidate.codes
            }
            by_text[candidate.text].add(candidate.fingerprint)
    for candidate in candidates:
        has_backup_id = re.fullmatch(rf"{re.escape(candidate.course or '')}/\d+", candidate.id)
        if not candidate.fingerprint and (candidate.bank_code or has_backup_id):
            same_text = by_text[candidate.text] if candidate.text else set()
            candidate.fingerprint = by_code.get(candidate.bank_code) or (
                min(same_text) if len(same_text) == 1 else None
            )
            if candidate.fingerprint:
                candidate.codes.update(filter(None, (candidate.fingerprint, candidate.bank_code)))
