"""`learngraph cypher` and `browse`."""

import json
import sys
from typing import Annotated, Any
lazy import webbrowser

import typer
from typer import Argument, Option

from ..errors import InputError
from ..progress import log
from .common import connect
from .output import Format, FormatOption, say, show
lazy from ..cypher.console import run_query
lazy from ..cypher.guide import browser_link, guide_query, questions
lazy from ..ontology.style import style_sheet

app = typer.Typer()


@app.command()
def cypher(
    query: Annotated[str, Argument(help="The query, or - to read it from standard input.")],
    param: Annotated[
        list[str] | None, Option(help="NAME=TEXT, or NAME:=JSON for other types. May be repeated.")
    ] = None,
    write: Annotated[bool, Option("--write", help="Let the query change the graph.")] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Run a Cypher query. It is read-only unless you add --write."""
    parameters = dict(map(_parameter, param or ()))
    with connect() as graph:
        show(*run_query(graph.database, sys.stdin.read() if query == "-" else query, parameters, write), format)


def _parameter(given: str) -> tuple[str, Any]:
    name, equals, value = given.partition("=")
    if not equals:
        raise InputError(f"--param {given} needs a value: NAME=TEXT or NAME:=JSON.")
    try:
        return (name[:-1], json.loads(value)) if name.endswith(":") else (name, value)
    except ValueError as error:
        raise InputError(f"--param {given} is not JSON: {error}.") from None


@app.command()
def browse(
    learner: Annotated[str | None, Argument(help="A learner's id.", show_default="any active one")] = None,
    query: Annotated[str, Option(metavar="NAME", help="One of the guide's.")] = "neighbourhood",
    guide: Annotated[bool, Option("--guide", help="List the guide's queries instead.")] = False,
    style: Annotated[bool, Option("--style", help="Open it on the command that sets colours and captions.")] = False,
) -> None:
    """Open Neo4j Browser on a query, and print the link."""
    if guide:
        say(*(f"{name:<20}{about}" for name, about in questions().items()))
        return
    with connect() as graph:
        database = graph.database
        link = browser_link(database, f":style {style_sheet()}" if style else guide_query(database, query, learner))
    say(link)
    if server := database.server:
        log.info("Log in as neo4j, with the password in %s. Then run what is in the editor.", server.home.password_file)
    webbrowser.open(link)
