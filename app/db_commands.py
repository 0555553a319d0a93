"""`learngraph db`: the database's own commands."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from ..settings import Settings
from .common import Yes, confirm, connect
from .output import say
from .views import show_server
lazy from ..cypher.backup import restore as restore_backup
lazy from ..cypher.bookkeeping import read_state
lazy from ..cypher.database import Database
lazy from ..cypher.embedded.server import Server
lazy from ..cypher.forgetting import drop_key as drop_lost_key
lazy from ..cypher.schema import erase
lazy from ..cypher.scratch import clear_scratch

app = typer.Typer(help="Start, stop, inspect, back up or reset the database.", no_args_is_help=True)


def _embedded() -> Server | None:
    settings = Settings()
    return None if settings.uri else Server(settings.home)


@app.command()
def start() -> None:
    """Start the embedded Neo4j. Any command that needs it does so too."""
    if server := _embedded():
        server.start()
        connect().close()  # which finishes an interrupted rebuild
    status()


@app.command()
def stop() -> None:
    """Stop the embedded Neo4j. Its data stays."""
    clear_scratch(Settings().home)
    if server := _embedded():
        say("Neo4j has stopped." if server.stop() else "Neo4j was not running.")
    else:
        say("NEO4J_URI is set, and learngraph does not stop a server of your own.")


@app.command()
def status() -> None:
    """Say whether Neo4j runs, and how to open Browser and log in."""
    server = _embedded()
    if not server:
        _check_own_server()
    elif not server.process():
        say(f"Neo4j is not running from {server.home.path}. `learngraph db start` starts it.")
    elif server.has_started():
        show_server(server)
    else:
        say(f"Neo4j is starting or stopping in {server.home.path}. `learngraph db start` waits for it.")


@app.command()
def reset(yes: Yes = False) -> None:
    """Delete the graph and its models, after asking."""
    database = Database(Settings())
    if server := database.server:
        if not server.home.neo4j.exists():
            say(f"There is no database in {server.home.path}.")
            return
        what = f"the whole database in {server.home.path}"
    else:
        read_state(database)  # ask only about a server that answers
        what = f"all that learngraph put in {database.settings.uri}"
    if not yes:
        confirm(f"Delete {what}?")
    with closing(database):
        erase(database)
    clear_scratch(database.settings.home)
    say(f"Deleted {what}.")


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="A new file.")]) -> None:
    """Write the graph and its models to a file. Neo4j stops for a few seconds."""
    with connect() as graph:
        graph.backup(file)
    say(f"Wrote {file}. It holds learners' data, so only you may read it.")


@app.command()
def restore(file: Annotated[Path, typer.Argument(help="What `db backup` wrote.")], yes: Yes = False) -> None:
    """Replace the database with a backup, after asking."""

    def may_overwrite() -> bool:
        if not yes:
            confirm(f"Replace the whole database in {Settings().home} with {file}?")
        return True

    with connect() as graph:
        restore_backup(graph.database, file.expanduser(), may_overwrite)
    say(f"Restored {file}.")


@app.command()
def drop_key(key_id: Annotated[str, typer.Argument(help="The id that the error gives.")], yes: Yes = False) -> None:
    """Go on without a key that is lost, after asking."""
    if not yes:
        confirm(
            f"Drop key {key_id}? Its pseudonyms will no longer match their addresses, so a later load adds those "
            "learners again as new ones, and its tombstones will be deleted."
        )
    with connect() as graph:
        tombstone_count = drop_lost_key(graph.database, key_id)
    say(f"Dropped key {key_id} and {tombstone_count:,} tombstones. Forget those people again with `forget --absent`.")


def _check_own_server() -> None:
    with closing(Database(Settings())) as database:
        holds = "holds a graph" if read_state(database).loaded else "holds no graph yet"
        say(
            f"Your own server at {database.settings.uri} answers, and {holds} of learngraph's.",
            f"Open its Browser as usual, and log in as {database.settings.username} with NEO4J_PASSWORD.",
        )
