"""Progress of long work: a bar on a terminal while a step runs, and a log line when it is done."""

import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

log = logging.getLogger("learngraph")
CONTROL_CHARACTERS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]"
"""What a terminal would obey: C0 but for tab and newline, DEL, C1, and the overrides of text direction."""


@cache
def _console() -> "Console":
    from rich.console import Console  # here, so that a quick command does not wait for it

    return Console(stderr=True, markup=False, highlight=False, emoji=False)


def tell(message: str, style: str) -> None:
    """Write to standard error. On a terminal that is in a style of rich's, and above any bar."""
    if sys.stderr.isatty():
        _console().print(printable(message), style=style, soft_wrap=True)
    else:
        print(printable(message), file=sys.stderr)


@contextmanager
def step(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show one step of a job. Yields a function to call with the units of `total` just completed."""
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn

    started, console = time.perf_counter(), _console()
    shown = console.is_terminal and log.level <= logging.INFO
    label = TextColumn("{task.description}", markup=False)
    columns = SpinnerColumn(), label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty(), disable=not shown
    ) as bar:
        task = bar.add_task(printable(description), total=total)
        yield lambda done: bar.advance(task, done)
    log.info("%s (%.1f s)", printable(description), time.perf_counter() - started)


def printable(text: str) -> str:
    """Return `text` with each of CONTROL_CHARACTERS replaced. All output passes through here."""
    if text.isprintable():
        return text
    # A lone surrogate, as in an undecodable file name, cannot be written as UTF-8.
    text = text.replace("\r\n", "\n").encode(errors="replace").decode()
    return re.sub(CONTROL_CHARACTERS, "\N{REPLACEMENT CHARACTER}", text)
