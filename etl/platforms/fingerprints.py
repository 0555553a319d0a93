"""Hashes by which a question is recognized in Moodle XML, GIFT and a backup.

An exercise's `fingerprints` are those of its current version (first) and of its other versions, and the codes by
which earlier loads of banks may have named it.
"""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from .markup import plain_text

FINGERPRINT = r"q-[0-9a-f]{16}(?:-\d+)?"
BANK_CODE = r"q-(?:[0-9a-f]{16}|[0-9a-f]{10})(?:-\d+)?"
"""The last part of the id of an exercise from a bank: its fingerprint, or the shorter hash of graph format 1."""
EMBEDDED_ANSWER = re.compile(r"\{(?:#\d+|\d*:[A-Z_]+:(?:\\.|[^\\}]){0,2000}+)\}?")
"""In a cloze question. A backup has a numbered reference where a bank has the answer."""
NUMBER = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?")
WILDCARD_ANSWER = "*"


def compute_fingerprint(source_text: str | None, answers: Iterable[str], prefix: str) -> str:
    """Hash a question's unparsed text and its answers, ignoring markup, white space and the answers' order.

    `answers` is empty for a true/false question, whose answers are in the site's language. The load's `prefix` keeps
    the questions of different platforms apart.
    """
    embedded = [answer for answer in EMBEDDED_ANSWER.findall(source_text or "") if not answer.startswith("{#")]
    normalized = sorted(set(map(_normalize_text, (*answers, *embedded))) - {"", WILDCARD_ANSWER})
    parts = prefix, _normalize_text(EMBEDDED_ANSWER.sub("_", source_text or "")), *normalized
    return "q-" + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def number_duplicates(questions: Sequence[tuple[str, str | None]]) -> list[str]:
    """Return the fingerprints of (fingerprint, title) pairs, with `-2`, `-3`... after repeated ones.

    Repeats are numbered in title order, because each format lists questions in another order.
    """
    counts, numbered = Counter[str](), [""] * len(questions)
    for index in sorted(range(len(questions)), key=lambda index: questions[index][1] or ""):
        counts[fingerprint := questions[index][0]] += 1
        numbered[index] = fingerprint if counts[fingerprint] == 1 else f"{fingerprint}-{counts[fingerprint]}"
    return numbered


def _normalize_text(text: str) -> str:
    # Only a complete tag is markup: the rest of `a<b` must still tell two questions apart.
    visible = plain_text(re.sub(r"<(?![^<>]*>)", "&lt;", text)) or "" if "<" in text or "&" in text else text
    compact = re.sub(r"_+", "_", "".join(unicodedata.normalize("NFC", visible).split()))
    return f"{float(compact):.15g}" if NUMBER.fullmatch(compact) else compact
