"""How each job's result reads in a terminal."""

from collections.abc import Iterable
from itertools import groupby

import typer

from ..recommend.results import Recommendation
from .output import Format, one_line, say, show, wrapped
lazy from ..cypher.embedded.server import Server
lazy from ..recommend.default.explanation import Explanation


def show_training(summaries: dict[str, str], verb: str = "Trained") -> None:
    say(*(wrapped(f"{verb} {name}: {summary}.", "", "  ") for name, summary in summaries.items()))


def show_recommendations(rows: Iterable[Recommendation], format: Format, reasons: bool) -> None:
    if format is not Format.TABLE:
        end = None if reasons else -1
        show(Recommendation._fields[:end], (row[:end] for row in rows), format)
        return
    for (learner, presentation), one_list in groupby(rows, key=lambda row: (row.learner, row.presentation)):
        lines = [one_line(f"Next for {learner} in {presentation}"), "  #   score  resource"]
        for row in one_list:
            identifier = "" if row.resource in row.title.split() else f" ({one_line(row.resource)})"
            lines.append(f"{row.rank:3} {row.score:z7.2f}  {typer.style(one_line(row.title), bold=True)}{identifier}")
            if row.reason:
                lines.append(wrapped(one_line(row.reason), " " * 13, " " * 13))
        typer.echo("\n".join([*lines, ""]))


def show_explanation(found: Explanation, format: Format) -> None:
    """As CSV, the contributions alone."""
    columns = found.contributions[0]._fields
    if format is Format.JSON:
        show(found._fields, [found._replace(contributions=[each._asdict() for each in found.contributions])], format)
    elif format is Format.CSV:
        show(columns, found.contributions, format)
    else:
        say(
            one_line(f"“{found.title}” is number {found.rank} for {found.learner} in {found.presentation}."),
            wrapped(one_line(found.reason), "", ""),
            "",
            f"What `{found.ranker}` adds for it, above the learner's mean candidate:",
        )
        for signal, about, value, fact in found.contributions:
            say(f"  {value:+7.3f}  {signal}: {about}", *([wrapped(one_line(fact), " " * 11, " " * 11)] if fact else []))
        say(
            "",
            "In the graph:",
            *(f"  {one_line(path)}" for path in found.paths),
            "",
            "To see that in Browser:",
            found.query,
        )


def show_server(server: Server) -> None:
    say(
        f"Neo4j {server.version} is running from {server.home.path}.",
        f"  Browser   {server.browser_url}",
        f"  Bolt      {server.uri}",
        "  Username  neo4j",
        f"  Password  in the file {server.home.password_file}",
    )
