"""A question bank in Moodle XML."""

import re
from collections.abc import Iterator

from ..archives import in_memory
from .export import Export
from .markup import Element, stream_xml, value, values
from .questions import NO_QUESTIONS, BankQuestion, Question, add_bank, extract_text, last_category

FORMAT = "Moodle XML"
ANSWER_PATHS = "answer/text | subquestion/text | subquestion/answer/text | selectoption/text | dragbox/text"


def recognises(head: str) -> bool:
    return head.lstrip().startswith("<") and bool(re.search(r"<quiz[\s>]|<!DOCTYPE quiz", head))


def read(text: bytes, export: Export) -> None:
    add_bank(export, _questions(text, export))


def _questions(text: bytes, export: Export) -> Iterator[BankQuestion]:
    category = None
    for element in stream_xml(in_memory(export.path, text), ["question"], encoding="utf-8"):
        if element.get("type") == "category":
            category = last_category(value(element, "category/text") or "")
        elif element.get("type") in NO_QUESTIONS:
            export.left_out["descriptions and random slots, which are no questions"] += 1
        elif element.tag == "question":
            tags = values(element, "tags/tag/text[1]")
            stem, analysis = _text(element.find("questiontext")), _text(element.find("generalfeedback"))
            answer_source = " ".join(
                value(text) or "" for text in element.xpath("questiontext/text | .//answer/text | subquestion/text")
            )
            yield BankQuestion(
                Question(value(element, "name/text"), stem, analysis, category, tags),
                _get_source_text(element.find("questiontext/text")),
                [] if element.get("type") == "truefalse" else list(map(_get_source_text, element.xpath(ANSWER_PATHS))),
                answer_source,
                is_hidden=value(element, "hidden") not in (None, "0", "false", "ready"),
            )


def _text(element: Element | None) -> str | None:
    if element is None or (text := element.find("text")) is None:
        return None
    return extract_text(_get_source_text(text), element.get("format") in ("plain_text", "markdown"))


def _get_source_text(text: Element | None) -> str:
    """In a file that was written by hand, HTML is often left unescaped."""
    return "" if text is None else " ".join(text.itertext()).strip()
