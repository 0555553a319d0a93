"""Sentences that several methods give as reasons."""

from collections.abc import Sequence

import numpy as np

from .results import Access, Resource
lazy from ..embed.multiscale.descriptions import Description
lazy from ..ontology.timeline import Item
lazy from .cohort import Cohort

FEWEST_TO_COUNT = 5
"""A reason says nothing of what fewer learners than this did, which could single one out.

Nor does it say that nobody did a thing, for then its silence would tell that somebody had.
"""
NOTHING_TO_TELL = "It is part of the course."


def find_concealed(resources: Sequence[Resource], access: Access) -> set[int]:
    """Return the indices of the resources that no reason may name to a learner, even if they once opened them."""
    return {index for index, each in enumerate(resources) if each.is_hidden or each.id in access.restricted}


def popularity(cohort: Cohort, resource: int) -> str:
    return peers(int(cohort.openers[resource]), len(cohort.learners), similar=False)


def peers(support: int, matched: int, similar: bool = True) -> str:
    if support < FEWEST_TO_COUNT:
        return NOTHING_TO_TELL
    return f"Opened by {support} of the {matched} {'learners most like you' if similar else 'active learners'}."


def opened_together(cohort: Cohort, source: int, resource: int) -> str:
    """To follow a sentence that names `source`. Empty if too few have opened both."""
    both = len(np.intersect1d(cohort.rows_of_openers(source), cohort.rows_of_openers(resource), assume_unique=True))
    if both < FEWEST_TO_COUNT:
        return ""
    return f"Of the {int(cohort.openers[source])} learners who opened that, {both} also opened this."


def from_opened(cohort: Cohort, source: int, resource: int, *facts: str) -> str:
    """Names the `source` that the learner opened, then the `facts` that are not empty, then who opened both."""
    told = " ".join(filter(None, (*facts, opened_together(cohort, source, resource))))
    return f"You opened “{cohort.resources[source].title}”. {told or 'The model links the two.'}"


def is_placed_apart(one: Item | Description, other: Item | Description, in_one_chapter: bool) -> bool:
    """Whether loaded positions decide their order. Course order falls back on ids, which mean nothing."""
    places = (one.position, other.position) if in_one_chapter else (one.chapter_position, other.chapter_position)
    return None not in (one.position, other.position, *places) and places[0] != places[1]
