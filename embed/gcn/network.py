"""The two-layer GCN that corrects a Rasch model. It takes tensors in training, and plain arrays in serving."""

from collections.abc import Callable, Mapping

from ..arrays import Array
from .evidence import Evidence

OWN_ANSWER = 1.5
"""How far the latest answer to an exercise moves the log odds of the next, until retries in the data say otherwise."""


def log_odds(evidence: Evidence, weights: Mapping[str, Array], convolve: Callable[[str, Array], Array]) -> Array:
    """That each learner's next attempt at each exercise is right. `convolve` applies the named layer, Â X W + b.

    H = ReLU(Â X W₀ + the learner's, the exercise's and the Rasch inputs, each through a linear layer)
    log odds = ability - difficulty + Â H W₁ + H w + discrimination * ability + the effect of their latest answer

    Without the terms that skip Â, this is equation 8 of Sun, Liang and Niu (2021).
    """
    direct = evidence.learner @ weights["learner"] + weights["exercise"][:, None]
    hidden = (convolve("first", evidence.answers) + direct + evidence.rasch[..., None] * weights["rasch"]).clip(0)
    correction = convolve("second", hidden)[..., 0] + hidden @ weights["skip"] + evidence.latest @ weights["retry"]
    ability, right, wrong = evidence.learner[..., 0], evidence.latest[..., 0], evidence.latest[..., 1]
    return evidence.rasch + correction + weights["discrimination"] * ability + OWN_ANSWER * (right - wrong)
