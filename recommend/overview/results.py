"""What `profile`, `classes` and `overview` give back."""

from datetime import date
from typing import NamedTuple


class Class(NamedTuple):
    presentation: str
    title: str
    """Its course's."""
    learners: int
    """Who registered."""


class Week(NamedTuple):
    starts: date
    days: float
    """On how many of its days they studied: one learner, or the class on average."""
    learners: int
    """How many studied in it."""


class Progress(NamedTuple):
    learner: str
    used: int
    """How many of the presentation's resources and exercises."""
    last_seen: date | None


class Concept(NamedTuple):
    id: str
    title: str
    level: int
    """The length of the longest chain that it rests on."""
    rests_on: list[str]
    mastery: float | None
    """None without exercises on it, answers, or the `gcn` model."""
    tried: bool = False
    """Whether one of its exercises has been answered."""


class Standing(NamedTuple):
    """A learner in one presentation."""

    presentation: str
    progress: Progress
    usually_used: float
    """The median of the class."""
    weeks: list[Week]
    class_weeks: list[Week]
    concepts: list[Concept]


class Profile(NamedTuple):
    learner: str
    style: str | None
    shares: dict[str, float]
    """Of their clicks, by feature."""
    registrations: list[Standing]


class StylePoint(NamedTuple):
    style: str
    x: float
    y: float


class Overview(NamedTuple):
    presentation: str
    learners: int
    """Who have not withdrawn."""
    today: date | None
    """The day of the class's latest activity."""
    usually_used: float
    weeks: list[Week]
    quiet: list[Progress]
    behind: list[Progress]
    weakest: list[Concept]
    styles: list[StylePoint]
