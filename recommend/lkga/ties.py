"""The paths of the course graph from one resource to another, in words."""

from collections.abc import Collection

from ...cypher.database import Database
from ...cypher.library import query
from ..cohort import Cohort

Pair = tuple[int, int]
"""The columns of a resource that a learner opened, and of one picked for them."""

SENTENCES = (
    {"point": "Both cover “{}”.", "prerequisite": "That covers “{}”, which comes before this one's “{}”."},
    {"chapter": "Both are in “{}”.", "next_chapter": "That is in “{}”, and this is in the next chapter, “{}”."},
)
"""Of each group, the first that holds is said."""


def pull_ties(database: Database, cohort: Cohort, pairs: Collection[Pair]) -> dict[Pair, list[str]]:
    ids = [[cohort.resources[column].id for column in pair] for pair in pairs]
    found: dict[Pair, list[str]] = {pair: [] for pair in pairs}
    for (opened, picked), ties in database.read(query("recommend/ties"), pairs=ids, presentation=cohort.presentation):
        for group in SENTENCES:
            true = [sentence.format(*ties[kind]) for kind, sentence in group.items() if ties[kind]]
            found[cohort.column_of[opened], cohort.column_of[picked]] += true[:1]
    return found
