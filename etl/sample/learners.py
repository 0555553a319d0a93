"""Invented learners: a background that the tables show, and hidden traits for the methods to find."""

from dataclasses import dataclass

import numpy as np

# The activity types that each learning style favours.
STYLES = {
    "watcher": {"video", "h5pactivity"},
    "reader": {"page", "book", "resource"},
    "talker": {"forum", "wiki"},
    "doer": {"quiz", "assign"},
    "explorer": {"folder", "url"},
}

# Education and age shape behaviour. The rest of the background does not, so a fair model has no use for it.
BACKGROUND = {
    "gender": {"female": 0.47, "male": 0.47, "non-binary": 0.06},
    "region": {"North": 0.2, "East": 0.2, "South": 0.25, "West": 0.15, "Midlands": 0.2},
    "education": {"secondary": 0.35, "vocational": 0.25, "bachelor": 0.25, "postgraduate": 0.15},
    "age_band": {"18-24": 0.4, "25-39": 0.35, "40+": 0.25},
    "disability": {"0": 0.88, "1": 0.12},
    "deprivation": {"0-20%": 0.2, "20-40%": 0.2, "40-60%": 0.2, "60-80%": 0.2, "80-100%": 0.2},
}
ABILITY_BY_EDUCATION = {"secondary": -0.4, "vocational": -0.15, "bachelor": 0.3, "postgraduate": 0.65}
STYLE_BY_EDUCATION = {
    "secondary": {"watcher": 0.5, "reader": 0.05, "talker": 0.25, "doer": 0.1, "explorer": 0.1},
    "vocational": {"watcher": 0.1, "reader": 0.05, "talker": 0.2, "doer": 0.55, "explorer": 0.1},
    "bachelor": {"watcher": 0.1, "reader": 0.4, "talker": 0.15, "doer": 0.1, "explorer": 0.25},
    "postgraduate": {"watcher": 0.05, "reader": 0.5, "talker": 0.05, "doer": 0.05, "explorer": 0.35},
}
INTEREST_BY_AGE = {
    "18-24": {"games": 0.65, "data": 0.15, "language": 0.2},
    "25-39": {"games": 0.15, "data": 0.65, "language": 0.2},
    "40+": {"games": 0.1, "data": 0.25, "language": 0.65},
}


@dataclass(frozen=True)
class Learner:
    id: str
    background: dict[str, str]
    favourite_types: set[str]
    interest: str  # a topic of the optional resources
    ability: float  # roughly a standard score
    diligence: float  # the chance of opening a resource that suits them
    days_per_chapter: float
    study_hour: float


def invent_learner(number: int, rng: np.random.Generator) -> Learner:
    def draw(shares: dict[str, float]) -> str:
        return list(shares)[rng.multinomial(1, list(shares.values())).argmax()]

    background = {attribute: draw(shares) for attribute, shares in BACKGROUND.items()}
    return Learner(
        id=f"s{number:03}",
        background=background,
        favourite_types=STYLES[draw(STYLE_BY_EDUCATION[background["education"]])],
        interest=draw(INTEREST_BY_AGE[background["age_band"]]),
        ability=rng.normal(ABILITY_BY_EDUCATION[background["education"]], 0.8),
        diligence=rng.uniform(0.75, 1),
        days_per_chapter=6.8 * rng.lognormal(0, 0.12),
        study_hour=rng.uniform(8, 20),
    )
