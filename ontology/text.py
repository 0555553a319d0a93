"""Users' text: its words, in English or Chinese, and what a spreadsheet would make of it."""

import html
import logging
import re
import unicodedata
import warnings
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jieba import Tokenizer

FORMULA = r"^'*\s*(?:[=@\t\r]|[-+][\d.]*[^\d.])"
"""A spreadsheet would run a cell that starts so, were it not for any apostrophe in front."""
# Attributes must have values, so that the inequalities in "a<b and c>d" are not taken for a tag.
MARKUP = re.compile(
    r"<(script|style)\b.*?</\1>|<!--.*?-->|</?[a-z][\w:]*(?:\s+[\w:-]+\s*=[^<>]*)?\s*/?>", re.DOTALL | re.IGNORECASE
)
HAN = "\u3400-\u9fff"
RUNS = re.compile(rf"([{HAN}]+)|([^\W_{HAN}]+)")


def words(text: str) -> tuple[str, ...]:
    """The words of a text, without markup and in one case and width. Chinese is cut by jieba."""
    plain = unicodedata.normalize("NFKC", html.unescape(MARKUP.sub(" ", text))).casefold()
    return tuple(word for han, other in RUNS.findall(plain) for word in (_chinese().cut(han) if han else [other]))


@cache
def _chinese() -> "Tokenizer":
    with warnings.catch_warnings(action="ignore"):  # about jieba's own source
        import jieba

    from ..settings import cache_folder

    jieba.setLogLevel(logging.CRITICAL)
    tokenizer = jieba.Tokenizer()
    # By default it would load its cache from the temporary folder, where anyone can put one.
    cache_folder().mkdir(parents=True, exist_ok=True)
    tokenizer.tmp_dir = str(cache_folder())  # pyright: ignore[reportAttributeAccessIssue]
    return tokenizer
