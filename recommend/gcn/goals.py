"""Finding the knowledge point that a user means."""

from difflib import get_close_matches

from ...cypher.database import Database
from ...cypher.keys import KeyRing
from ...cypher.library import query
from ...embed.alignment import canonical
from ...errors import InputError, NotFoundError

SUGGESTIONS = 5


def find_goal(database: Database, goal: str) -> str:
    """A knowledge point's id, from that or from its title in any case, width and spacing."""
    [[points]] = database.read(query("mastery/points"))
    titles: dict[str, str] = dict(points)
    if not titles:
        raise NotFoundError("There are no knowledge points. Load resources or exercises with `concepts`.")
    if (goal := KeyRing(database).to_stored_id(goal)) in titles:
        return goal
    spelt, wanted = {title: canonical(title) for title in titles.values()}, canonical(goal)
    match sorted(id for id, title in titles.items() if spelt[title] == wanted):
        case [id]:
            return id
        case []:
            raise NotFoundError(f"There is no knowledge point with the id or title {goal!r}. {_hint(wanted, spelt)}")
        case ids:
            raise InputError(f"Several knowledge points are called {goal!r}. Give one of their ids: {', '.join(ids)}.")


def _hint(wanted: str, spelt: dict[str, str]) -> str:
    title_of = {spelling: title for title, spelling in spelt.items()}
    holding = sorted((each for each in title_of if wanted and wanted in each), key=lambda each: (len(each), each))
    if near := holding[:SUGGESTIONS] or get_close_matches(wanted, title_of, SUGGESTIONS, cutoff=0.7):
        return f"Did you mean {' or '.join(repr(title_of[each]) for each in near)}?"
    return "To see some: learngraph cypher 'MATCH (k:KnowledgePoint) RETURN k.id, k.name LIMIT 10'"
