"""A report as one HTML file, which runs no script and fetches nothing."""

import os
from base64 import b64encode
from collections.abc import Callable
from html import escape
from pathlib import Path

from ..errors import InputError
from ..progress import step
from .findings import Finding, Report
from .plots import draw

STYLE = Path(__file__).with_name("page.css")
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def reported[Found: Report](work: Callable[[], Found], path: Path | None) -> Found:
    """What the work finds, also written to `path`, if any. That is checked first, as the work can take minutes."""
    if path:
        _check_writable(path)
    found = work()
    if path:
        with step("Writing the report"):
            write_page(found, path)
    return found


def _check_writable(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"The report is a web page, so it needs a file name that ends in .html, and not {path}.")
    if not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"The report cannot be written to {path}: its folder is missing, or it is read-only.")


def write_page(report: Report, path: Path) -> None:
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"{_tag('title', report.title)}<style>{STYLE.read_text(encoding='utf-8')}</style><main>",
        _tag("h1", report.title),
        *(_tag("p", note) for note in report.notes),
        *map(_section, report.findings),
        "</main></html>\n",
    ]
    path.write_text("\n".join(parts), encoding="utf-8")


def _section(finding: Finding) -> str:
    headings, rows = finding.as_text("[{low:.3f}, {high:.3f}]")
    head = "".join(_tag("th", each) for each in headings)
    body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows)
    table = f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    parts = [_tag("h2", finding.title), _tag("p", finding.note) if finding.note else ""]
    if finding.plot:
        picture = b64encode(draw(finding.table, finding.plot).encode()).decode()
        parts.append(f'<img alt="A plot of the table below" src="data:image/svg+xml;base64,{picture}">')
    parts.append(table if finding.printed else f"<details><summary>The figures</summary>{table}</details>")
    return f"<section>{''.join(parts)}</section>"


def _cell(text: str) -> str:
    figure, bracket, interval = text.partition(" [")
    return f"<td>{escape(figure)}{_tag('small', bracket + interval) if bracket else ''}</td>"


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"
