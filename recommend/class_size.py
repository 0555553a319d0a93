"""Whether a class is too small for its learners' activity to be used in one another's results."""

import time

from ..cypher.database import Database
from ..cypher.library import query
from ..ontology import Relation
from ..ontology.clock import COHORT_SPREAD
from .reasons import FEWEST_TO_COUNT


def is_small_class(
    database: Database, presentation: str, relation: Relation = Relation.INTERACTED_WITH, as_of: int | None = None
) -> bool:
    """Count only registered learners who have not withdrawn and have activity of `relation` in this run."""
    [[learner_count]] = database.read(
        query("recommend/class_size", relation=relation),
        presentation=presentation,
        before=as_of or time.time(),
        is_past=as_of is not None,
        lead_time=COHORT_SPREAD,
        limit=FEWEST_TO_COUNT,
    )
    return learner_count < FEWEST_TO_COUNT


def format_small_class_note(presentation: str) -> str:
    return (
        f"{presentation} has fewer than {FEWEST_TO_COUNT} active learners, so every method ranks by the learner's own "
        "activity, the course's structure and its other runs, and not by what classmates did."
    )
