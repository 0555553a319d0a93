"""What a user may choose about the default ranker."""

from dataclasses import dataclass
from datetime import date

from .. import checks

GROUPS = {
    "forecast": "what learners in the same position opened next",
    "trend": "what the class is opening now",
    "sequence": "the order in which others opened things",
    "peers": "what is opened by the same learners",
    "season": "what others opened at the times when the learner studied",
    "order": "course order and chapters",
    "type": "activity types",
    "knowledge": "knowledge points, prerequisites and wrong answers",
    "transd": "nearness in the course graph",
    "calendar": "the week of the course, and deadlines",
    "precedent": "the same week of earlier runs",
    "popularity": "how many have opened it",
    "learner": "how much the learner has done",
}
"""Of signals."""


@dataclass(frozen=True)
class DefaultSettings:
    as_of: date | None = None
    """Train on what came before this day, for answers as of it. Such a model is kept beside the usual one."""
    without: tuple[str, ...] = ()
    """Groups of signals that the network does not get, to see what they add."""

    def __post_init__(self) -> None:
        checks.known("group of signals", self.without, GROUPS)
