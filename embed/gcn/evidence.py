"""What the network is told of each learner's answers."""

from typing import NamedTuple

from ..arrays import Array, library, sigmoid, sum_by
from .histories import Histories
from .rasch import likeliest

HALF_LIVES = 3, 10, 30
"""A learner's form is measured three times: an attempt's weight halves with every so many that came after it."""
OLDEST = 60
"""Half-lives. Older attempts weigh no less, as the processor is slow with the tiniest numbers."""


class Evidence(NamedTuple):
    """Each part has the shape (exercises, learners, ...), with 1 for what it does not vary by."""

    rasch: Array
    """Ability less difficulty."""
    answers: Array
    """Over the attempts at an exercise: their surprise, their recent surprise, and the log of 1 + their number."""
    latest: Array
    """Whether the latest attempt was right, and whether it was wrong."""
    learner: Array
    """Ability, experience, and form at each of the half-lives."""


def gather_evidence(histories: Histories, hidden: Array) -> Evidence:
    """From all but each learner's last `hidden` attempts.

    An attempt's surprise is correct - P under the Rasch model, and form is Σ w surprise / (Σ w + 3).
    """
    who, correct, faced = histories.learner, histories.correct, histories.faced
    xp, cut, shape = library(correct), hidden[who], (len(histories.difficulty), len(hidden))
    age = histories.age - cut
    shown = xp.ones_like(correct) * (age >= 0)

    def by_learner(values: Array) -> Array:
        return sum_by(who, values, len(hidden))

    def by_pair(values: Array) -> Array:
        return sum_by(histories.pair, values, shape[0] * shape[1]).reshape(shape)

    ability = likeliest(who, len(hidden), -faced, correct, shown)
    surprise = shown * (correct - sigmoid(ability[who] - faced))
    weights = [shown * 0.5 ** (age / half_life).clip(0, OLDEST) for half_life in HALF_LIVES]
    form = [by_learner(each * surprise) / (by_learner(each) + 3) for each in weights]
    latest = shown * (histories.age_of_next < cut)
    # Exercises are as hard as they were at a learner's latest attempt, or else in the latest month.
    month = xp.asarray(by_learner(shown * (age == 0) * (histories.month + 1)), dtype=xp.int64) - 1
    return Evidence(
        ability - histories.difficulty[:, month],
        xp.stack([by_pair(surprise), by_pair(weights[-1] * surprise), xp.log1p(by_pair(shown))], -1),
        xp.stack([by_pair(latest * correct), by_pair(latest * (1 - correct))], -1),
        # The factors bring each to about the spread of an ability.
        xp.stack([ability, xp.log1p(by_learner(shown)) / 3, *(4 * each for each in form)], -1)[None],
    )
