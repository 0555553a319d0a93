"""What several commands do alike."""

import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from ..embed.device import DeviceName
from ..errors import InputError
from ..progress import log
lazy from . import api
lazy from .api import Learngraph

Learner = Annotated[str, typer.Argument(help="A learner's id.")]
Device = Annotated[DeviceName, typer.Option(help="auto takes a GPU if there is one.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


def connect() -> Learngraph:
    return api.connect()


def require_one_or_all(learner: str | None, everyone: bool) -> None:
    if everyone == (learner is not None):
        raise InputError("Name one learner, or use --all.")


def confirm(question: str) -> None:
    try:
        typer.confirm(question, abort=True, err=True)
    except typer.Abort:
        raise InputError(
            "Nothing was deleted." + ("" if sys.stdin.isatty() else " To delete unasked, add --yes.")
        ) from None


def warn(notes: Iterable[str]) -> None:
    for note in notes:
        log.warning(note)
