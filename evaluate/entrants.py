"""All that can be evaluated by name: the methods, and the baselines."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ..recommend.cohort import Cohort
from ..recommend.methods import BASELINES, METHODS, Method
from .bench import Bench
from .plrec_variants import Unmatched
lazy from .dnn import Dnn


class Entrant(NamedTuple):
    model: str | None
    """The model that has to be trained first."""
    build: Callable[[Bench, Cohort], Method]


def served(name: str, **settings: Any) -> Entrant:
    """A method as `recommend` serves it. `settings` replace stored ones that play no part in training."""

    def build(bench: Bench, cohort: Cohort) -> Method:
        return bench.build(name, cohort.presentation, cohort=cohort, **settings)

    return Entrant(name if name in METHODS else None, build)


def _dnn(bench: Bench, cohort: Cohort) -> Method:
    return Dnn(bench.database, cohort, bench.training)


ENTRANTS = (
    {name: served(name) for name in METHODS | BASELINES}
    | {"arols": Entrant("plrec", lambda bench, cohort: Unmatched(bench.database, bench.model("plrec"), cohort))}
    | {"dnn": Entrant(None, _dnn)}
)
