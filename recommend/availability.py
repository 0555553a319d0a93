"""Restrictions and finished work: the part of availability that differs from one learner to another."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..cypher.database import Database
from ..cypher.library import query
from ..ontology import Label
from ..ontology.restrictions import Condition, LearnerState, evaluate_condition, find_operands, parse_restriction
from .results import Access

LEARNER_BATCH_SIZE = 1_000


class Restrictions(NamedTuple):
    """Those of one presentation."""

    presentation: str
    conditions: dict[Label, dict[str, Condition]]
    """By resource id and by exercise id."""
    has_finished_work: bool

    def evaluate(
        self,
        database: Database,
        label: Label,
        learners: Sequence[str],
        as_of: int | None,
        get_time: Callable[[], float],
    ) -> dict[str, Access]:
        """Read the learners' current state and return their access. With nothing to evaluate, no query is run."""
        conditions = self.conditions[label]
        if not conditions and not (label is Label.RESOURCE and self.has_finished_work):
            return {}
        combined: Condition = {"all": list(conditions.values())}
        reference_time = get_time() if list(find_operands(combined, "from")) else 0
        parameters = {
            "presentation": self.presentation,
            "resources": list(set(find_operands(combined, "opened"))),
            "assessments": list(set(find_operands(combined, "grade"))),
            "before": as_of,
        }
        access = dict.fromkeys(learners, Access(frozenset(conditions)))
        for start in range(0, len(learners), LEARNER_BATCH_SIZE):
            batch = list(learners[start : start + LEARNER_BATCH_SIZE])
            records = database.read(query("recommend/learner_states"), learners=batch, **parameters)
            for learner, groups, opened, completions, scores in records:
                states = {resource: state for resource, state, _ in completions if state}
                state = LearnerState(groups, set(opened), states, dict(scores))
                access[learner] = Access(
                    frozenset(id for id in conditions if not evaluate_condition(conditions[id], state, reference_time)),
                    frozenset(resource for resource, _, is_finished in completions if is_finished),
                )
        return access


def read_restrictions(database: Database, presentation: str) -> Restrictions:
    [[resources, exercises, has_finished]] = database.read(query("recommend/restrictions"), presentation=presentation)
    conditions = {
        label: {id: parse_restriction(text) for id, text in pairs}
        for label, pairs in ((Label.RESOURCE, resources), (Label.EXERCISE, exercises))
    }
    return Restrictions(presentation, conditions, has_finished)
