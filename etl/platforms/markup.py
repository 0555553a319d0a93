"""XML, with no entity expanded and nothing fetched, and the text of HTML."""

import io
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath

from lxml import etree, html

from ...errors import InputError
from ..archives import File, check_size
from ..files import Package

Element = etree._Element
LARGEST_XML = 1 << 30
MOST_TAGS = 5_000_000
"""In memory at one time."""
LONGEST_TEXT = 100_000
"""The rest of a longer page is not kept."""
BLOCKS = "p", "div", "br", "li", "tr", "td", "th", "dt", "dd", "pre", "blockquote", *(f"h{n}" for n in range(1, 7))


def load_xml(file: File) -> Element:
    [root] = stream_xml(file, ["{none}none"])  # no tags would mean all
    return root


def optional_xml(package: Package, name: str) -> Element | None:
    return load_xml(package.files[name]) if name in package.files else None


def stream_xml(file: File, tags: Sequence[str], encoding: str | None = None) -> Iterator[Element]:
    """Each element of some `tags`, which is emptied afterwards, and last of all the root with the rest."""
    check_size(file.path, file.size, LARGEST_XML)
    parser = etree.XMLPullParser(("end",), tag=tags, encoding=encoding, resolve_entities=False, huge_tree=True)
    data, held, emptied = io.BytesIO(file.read().lstrip()), 0, None
    try:
        while chunk := data.read(1 << 20):
            coming = _most_tags_in(chunk)
            if held + coming > MOST_TAGS and emptied is not None:  # only what is still in the tree counts
                held, emptied = _most_tags_in(etree.tostring(emptied.getroottree())), None
            if (held := held + coming) > MOST_TAGS:
                raise InputError(f"{file.path} is over the limit of {MOST_TAGS:,} XML tags and attributes.")
            parser.feed(chunk)
            for _, element in parser.read_events():
                yield _without_entities(file.path, element)
                element.clear()
                emptied = element
        yield _without_entities(file.path, parser.close())
    except etree.XMLSyntaxError as error:
        line, message = next(((each.line, each.message) for each in parser.feed_error_log), (error.lineno, error.msg))
        cause = re.split(r"\n|, (?:line \d|use XML|see xml)", message)[0]
        raise InputError(f"{file.path}, line {line}: this is not well-formed XML: {cause}.") from None


def value(element: Element | None, path: str = ".") -> str | None:
    """The trimmed text at a path. A Moodle backup has a word for none."""
    text = None if element is None else (element.findtext(path) or "").strip()
    return None if text in ("", "$@NULL@$") else text


def values(element: Element | None, path: str) -> list[str]:
    """Each text at a path, but for the empty ones."""
    return [] if element is None else [text for each in element.iterfind(path) if (text := value(each))]


def whole_number(element: Element | None, path: str) -> int:
    """0 where there is none."""
    text = value(element, path) or ""
    return int(text) if re.fullmatch(r"[0-9]{1,10}", text) else 0


def plain_text(*parts: str | None) -> str | None:
    """Of HTML."""
    page = html.document_fromstring("<br>" + " <br>".join(filter(None, parts)), html.HTMLParser(huge_tree=True))
    etree.strip_elements(page, "script", "style", "title", with_tail=False)
    texts = []
    for event, each in etree.iterwalk(page, ("start", "end", "comment", "pi")):
        texts += [" " * (each.tag in BLOCKS), (each.text if event == "start" else each.tail) or ""]
    return " ".join("".join(texts).split())[:LONGEST_TEXT] or None


def _most_tags_in(xml: bytes) -> int:
    """Attributes too. It needs no parsing, so too many are refused before they take any memory."""
    return xml.count(b"<") + xml.count(b"=")


def _without_entities(path: PurePath, element: Element) -> Element:
    declared = element.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise InputError(f"{path} declares XML entities, which are never expanded. No platform's export has any.")
    return element
