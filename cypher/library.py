"""The `.cypher` files under `queries/`."""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from ..ontology import Link

QUERIES = Path(__file__).with_name("queries")


def query(path: str, link: Link | None = None, /, **identifiers: str) -> str:
    """A query's text, with its `<placeholders>` filled in from `link` and `identifiers`.

    Cypher takes no label as a parameter without losing the index. Only names that learngraph declares go in this
    way: whatever comes from users is a parameter.
    """
    if link:
        identifiers |= {"source": link.source, "relation": link.relation, "target": link.target}
    return re.sub(r"<(\w+)>", lambda placeholder: identifiers[placeholder[1]], _text(path))


def with_values(text: str, values: Mapping[str, object]) -> str:
    """A query with its parameters written out, for a person to paste. learngraph itself never runs it."""
    return re.sub(r"\$(\w+)", lambda parameter: _literal(values[parameter[1]]), text)


def _literal(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    # Cypher reads \u escapes before all else, so one that the text holds is split in two.
    parts = re.split(r"(?<=\\)(?=u)", value) if isinstance(value, str) else [value]
    return " + ".join(json.dumps(part, ensure_ascii=False) for part in parts)


@cache
def _text(path: str) -> str:
    """Without comments, and with each rule that several queries share written out."""
    text = re.sub(r"(?m)^//.*\n", "", (QUERIES / f"{path}.cypher").read_text(encoding="utf-8"))
    return re.sub(r"\w+\.`<(rules/\w+)>`", lambda rule: _text(rule[1]).partition("RETURN ")[2].strip(), text)
