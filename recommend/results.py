"""What is asked of a recommender, and what comes back."""

import math
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, overload

from ..errors import InputError

HIDDEN_CLOSES = 1
"""The closing time that `rules/closes` gives a hidden or deleted resource."""
WEB_URL = re.compile(r"(?i)https?://[^\s\x00-\x1f\x7f-\x9f][^\x00-\x1f\x7f-\x9f]*")


class Resource(NamedTuple):
    id: str
    title: str
    url: str | None = None
    type: str | None = None
    available: bool = True
    """Neither closed nor yet to open."""
    until: float = math.inf
    """When, by the clock, it next opens or closes."""
    is_hidden: bool = False

    @classmethod
    def at(
        cls, now: float, id: str, name: str, url: str | None, kind: str | None, opens: int | None, closes: int | None
    ) -> Resource:
        until = min((each for each in (opens, closes) if each and each > time.time()), default=math.inf)
        url = url if url and WEB_URL.fullmatch(url) else None
        return cls(
            id, shown_title(id, name, kind), url, kind, is_open(now, opens, closes), until, closes == HIDDEN_CLOSES
        )


def has_dates(opens: int | None, closes: int | None) -> bool:
    """Whether `is_open` depends on the time."""
    return closes != HIDDEN_CLOSES and bool(opens or closes)


def is_open(now: float, opens: int | None, closes: int | None) -> bool:
    return closes != HIDDEN_CLOSES and (opens or now) <= now <= (closes or now)


class Access(NamedTuple):
    """One learner's state in a presentation, as sets of item ids."""

    restricted: frozenset[str] = frozenset()
    """Items whose restriction is not known to hold."""
    finished: frozenset[str] = frozenset()
    """Work that was handed in. It counts as opened."""


def shown_title(id: str, name: str, kind: str | None) -> str:
    """With no title of its own, "quiz 546712" tells a reader more than the bare id."""
    return f"{kind} {id}" if kind and name == id else name


@dataclass(frozen=True)
class Request:
    k: int = 10
    revisit: bool = False
    reasons: bool = True
    chapters: bool = False
    course: str | None = None
    presentation: str | None = None
    types: tuple[str, ...] = ()
    """Activity types, in lower case as the graph holds them. With none, any."""
    current: bool = False
    """Only registrations that are not withdrawn, in presentations that have not ended."""
    as_of: int | None = None
    """Answer from what came before this moment, in seconds since 1970. With none, from everything."""
    access: Mapping[str, Access] = field(default_factory=dict, compare=False, repr=False)
    """By learner, for one presentation. The service fills it in, and a learner with no entry is unrestricted."""

    def __post_init__(self) -> None:
        if self.k < 1:
            raise InputError(f"k must be 1 or more, not {self.k}.")
        if self.chapters and self.types:
            raise InputError("Chapters have no activity type. Ask for chapters or for a type, not both.")

    @property
    def place(self) -> str:
        """The presentation and the course that are asked for, in words."""
        return " of ".join(filter(None, (self.presentation, self.course)))

    def get_access(self, learner: str) -> Access:
        return self.access.get(learner, Access())

    def wants(self, resource: Resource) -> bool:
        return not self.types or resource.type in self.types


class Pick(NamedTuple):
    """A method's choice of one resource, by its position in the presentation."""

    resource: int
    score: float
    reason: str | None


class Recommendation(NamedTuple):
    learner: str
    presentation: str
    resource: str
    rank: int
    score: float
    title: str
    url: str | None
    reason: str | None


@dataclass(frozen=True)
class Recommendations(Sequence[Recommendation]):
    """A learner's lists, one after another, with what a reader should know of them, such as why one is empty."""

    rows: list[Recommendation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @overload
    def __getitem__(self, index: int) -> Recommendation: ...
    @overload
    def __getitem__(self, index: slice) -> list[Recommendation]: ...
    def __getitem__(self, index: int | slice) -> Recommendation | list[Recommendation]:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)


class LearningStyle(NamedTuple):
    name: str
    learners: int
    shares: dict[str, float]
    """The share of its learners' clicks that goes to each feature."""
