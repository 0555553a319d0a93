"""What Moodle's three ways of writing a question have in common."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from .export import Export
from .fingerprints import EMBEDDED_ANSWER, compute_fingerprint, number_duplicates
from .markup import plain_text

NO_QUESTIONS = "description", "random"
"""Among Moodle's question types."""
GAP = "_____"
TITLE_LENGTH = 80
SHELF = re.compile(r"(?i)\$\w+\$|top|default( for .*)?|(por defecto en|défaut pour|standard für|padrão para) .*")
"""The categories that Moodle makes by itself."""


class Question(NamedTuple):
    title: str | None
    stem: str | None
    analysis: str | None
    category: str | None
    tags: list[str]

    def add_to(self, export: Export, exercise: str, course: str | None, **columns: Any) -> None:
        stem = self.stem and EMBEDDED_ANSWER.sub(GAP, self.stem)
        topics = [self.category] if self.category and not SHELF.fullmatch(self.category) else []
        export.add(
            "exercises",
            exercise=f"{course}/{exercise}" if course else exercise,
            course=course,
            title=self.title or (stem and _shortened(stem)),
            stem=stem,
            analysis=self.analysis,
            topics=topics + self.tags,
            **columns,
        )


class BankQuestion(NamedTuple):
    question: Question
    source_text: str | None
    answers: list[str]
    answer_source: str
    """The answers in the file's own syntax. Graphs in format 1 have ids that were made from it."""
    is_hidden: bool = False


def add_bank(export: Export, questions: Iterable[BankQuestion]) -> None:
    """A bank has no ids, so a question's id is its fingerprint.

    Moodle exports every question as not hidden, so a bank can hide an exercise but never shows a hidden one.
    """
    reading, items, counts = export.found.reading, list(questions), Counter[str]()
    fingerprints = number_duplicates(
        [(compute_fingerprint(item.source_text, item.answers, reading.prefix), item.question.title) for item in items]
    )
    for item, fingerprint in zip(items, fingerprints, strict=True):
        source = " ".join(f"{item.question.stem} {item.answer_source}".split())
        counts[digest := hashlib.sha256(source.encode()).hexdigest()[:10]] += 1
        former_code = f"q-{digest}" + f"-{counts[digest]}" * (counts[digest] > 1)
        item.question.add_to(
            export, fingerprint, reading.course, fingerprints=[fingerprint, former_code], hidden=item.is_hidden or None
        )


def extract_text(source_text: str | None, is_literal: bool) -> str | None:
    """Return `source_text` without its HTML, or unchanged if it `is_literal`: plain text or Markdown."""
    return source_text if is_literal else plain_text(source_text)


def last_category(path: str) -> str:
    """Of `$course$/top/Algebra/In//out`, where a doubled slash is part of a name."""
    return re.split(r"(?<!/)/(?!/)", path.strip().rstrip("/"))[-1].replace("//", "/").strip()


def _shortened(stem: str) -> str:
    return stem if len(stem) <= TITLE_LENGTH else stem[:TITLE_LENGTH].rsplit(" ", 1)[0] + "…"
