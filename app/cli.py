"""The command line. Results go to standard output, and progress and errors to standard error."""

import io
import logging
import signal
import sys
from typing import Annotated
lazy from importlib.metadata import version

import typer
from typer import Option

from ..errors import LearngraphError
from ..progress import log, tell
from . import (
    data_commands,
    db_commands,
    evaluate_commands,
    graph_commands,
    mastery_commands,
    recommend_commands,
    serve_command,
    training_commands,
)
from .output import say
lazy from .demo import run_demo

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for commands in (
    data_commands,
    training_commands,
    recommend_commands,
    mastery_commands,
    serve_command,
    graph_commands,
    evaluate_commands,
):
    app.add_typer(commands.app)
app.add_typer(db_commands.app, name="db")


def _print_version(asked: bool) -> None:
    if asked:
        say(f"learngraph {version('learngraph')}")
        raise typer.Exit


@app.callback()
def _about(
    _: Annotated[bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    """What each learner should study next, and why, from a Neo4j knowledge graph."""


@app.command()
def demo(
    keep_running: Annotated[bool, Option("--keep-running", help="Leave its server up, for Browser.")] = False,
) -> None:
    """Run the whole job on a synthetic sample, apart from your own data."""
    run_demo(keep_running)


class _ToConsole(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage(), "dim" if record.levelno == logging.INFO else "yellow")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    for name in ("SIGTERM", "SIGHUP"):  # end as Ctrl-C does, tidying up
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    log.setLevel(logging.INFO)
    log.addHandler(_ToConsole())
    try:
        app(prog_name="learngraph")
    except (LearngraphError, OSError) as error:
        tell(str(error), "red")
        sys.exit(1)
