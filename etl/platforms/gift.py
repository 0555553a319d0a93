"""A question bank in GIFT."""

import re
from collections.abc import Iterator

from ..archives import check_size
from .export import Export
from .fingerprints import NUMBER
from .markup import plain_text
from .questions import GAP, BankQuestion, Question, add_bank, last_category

FORMAT = "GIFT"
SUFFIX = ".gift"
LARGEST = 100 << 20
# An escaped sign is swapped for a private character while the others are looked for.
HIDDEN = {f"\\{sign}": chr(0xF0000 + at) for at, sign in enumerate("\\~=#{}:n")}
SHOWN = str.maketrans({stand_in: "\n" if escape == "\\n" else escape[1] for escape, stand_in in HIDDEN.items()})
COMMENT = re.compile(r"(?m)^//.*$")
SIGNS = re.compile(
    r"(?m)^ *(?:::.{1,300}::|\$CATEGORY:)"
    r"|\{\s*(?:[=~#]|(?:T|F|TRUE|FALSE)\s*[#}])[^{]{0,5000}?(?<=\}).{0,300}+\s*?(?:\n\s*\n|\Z)"
)
"""A title, a category, or answers near the end of a paragraph."""
QUESTION = re.compile(
    r"(?s)(?:\[(?P<format>html|moodle|plain|markdown)\])?(?P<before>[^{}]*+)(?:\{(?P<answers>[^{}]*+)\}(?P<after>.*))?"
)
"""As in Moodle, the first pair of braces holds the answers, and later braces are text."""
NEXT_QUESTION = re.compile(r"\n::|\n[^{\n]*+\{\s*+(?:[=~#]|(?:T|F|TRUE|FALSE)\s*+[#}])")
"""After the answers, this shows a missing blank line. Moodle would put the next question's key into the stem."""
TEXT_FORMAT = re.compile(r"^\s*\[(?:html|moodle|plain|markdown)\]")


def recognises(head: str) -> bool:
    return SIGNS.search(head) is not None


def read(text: bytes, export: Export) -> None:
    check_size(export.path, len(text), LARGEST)
    faults: list[str] = []
    add_bank(export, _questions(text.decode(), export, faults))
    export.reject(faults, "question")


def _questions(text: str, export: Export, faults: list[str]) -> Iterator[BankQuestion]:
    category = None
    for line, body, comments in _blocks(re.sub(r"\\.", lambda escape: HIDDEN.get(escape[0], escape[0]), text)):
        if named := re.match(r"\$CATEGORY:(.*)", body):
            category, body = last_category(named[1].translate(SHOWN)), body[named.end() :].strip()
        if not body:
            continue
        _, title, body = body.split("::", 2) if body.startswith("::") and "::" in body[2:] else ("", "", body)
        if not (parts := QUESTION.fullmatch(body.strip())) or NEXT_QUESTION.search(parts["after"] or ""):
            faults.append(
                f"line {line}: a question has one pair of braces, and a blank line after it. "
                "Write any other brace as \\{ or \\}"
            )
        elif parts["answers"] is None:
            export.left_out["descriptions, which are no questions"] += 1
        else:
            answers, _, analysis = parts["answers"].partition("####")
            source_text = parts["before"] + (GAP + parts["after"] if parts["after"].strip() else "")
            stem, analysis = (_text(text, parts["format"]) for text in (source_text, TEXT_FORMAT.sub("", analysis)))
            tags = [tag.translate(SHOWN).strip() for tag in re.findall(r"\[tag:([^\]]+)\]", comments)]
            question = Question(_text(title, "plain"), stem, analysis, category, tags)
            yield BankQuestion(question, source_text.translate(SHOWN), _parse_answers(answers.strip()), answers)


def _parse_answers(source: str) -> list[str]:
    """Return the answers' texts without weights, feedback and tolerances. A true/false question has none."""
    if re.match(r"(?:T|F|TRUE|FALSE)\s*(?:#|$)", source):
        return []
    is_numerical, is_matching = source.startswith("#"), "->" in source and "~" not in source
    answers = []
    for option in re.split(r"[=~]", source.removeprefix("#")):
        text = TEXT_FORMAT.sub("", re.sub(r"^\s*%-?[\d.]+%", "", option))
        answers += text.split("->", 1) if is_matching else [text.partition("#")[0]]
    return [_parse_numerical_answer(answer) if is_numerical else answer.translate(SHOWN) for answer in answers]


def _parse_numerical_answer(source: str) -> str:
    """Return the value of `VALUE:TOLERANCE`, or the midpoint of `MIN..MAX`."""
    bounds = [bound.strip() for bound in source.partition(":")[0].split("..", 1)]
    return str(sum(map(float, bounds)) / len(bounds)) if all(map(NUMBER.fullmatch, bounds)) else source


def _blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """Each question's first line, its text and its comments. A blank line ends one, unless more answers follow."""
    line = 1
    for block in re.split(r"(?<=\n\n)(?![\n=~#}])", "\n".join(map(str.strip, re.split(r"\r\n?|\n", text)))):
        body = COMMENT.sub("", block)
        yield line + len(body) - len(body.lstrip("\n")), body.strip(), " ".join(COMMENT.findall(block))
        line += block.count("\n")


def _text(written: str, format: str | None) -> str | None:
    text = written.translate(SHOWN)
    is_html = format == "html" or (format in (None, "moodle") and re.search(r"</\w+>|<br|&\w+;", text))
    return plain_text(text) if is_html else " ".join(text.split()) or None
