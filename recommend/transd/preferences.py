"""The implicit feedback model (TransD fusion, equations 7 to 9): preference = V · r_v + P · r_p.

V and P are the shares of an item's video and of its text that a learner got through. The dominant medium's r is 1,
and the other's is 0.5.
"""

import numpy as np
from scipy import sparse

from ...embed.transd.settings import Medium
from ..outline import Outline

LESSER_RATIO = 0.5


def resource_preferences(outline: Outline, dominant: Medium) -> sparse.csr_array:
    """A resource is of one medium, so its preference is its progress times that medium's r."""
    ratios = np.where(outline.is_video == (dominant == "video"), 1, LESSER_RATIO)
    return sparse.csr_array(outline.progress * ratios)


def chapter_preferences(outline: Outline, members: sparse.csr_array, dominant: Medium) -> sparse.csr_array:
    """Each resource counts by its share of the duration of its medium in its chapter.

    `members` has a row for each resource, with a 1 in the column of its chapter.
    """
    shares = np.zeros(len(outline.durations))
    for medium in (outline.is_video, ~outline.is_video):
        lengths = np.where(medium, _filled(outline.durations, medium), 0)
        totals = members @ (lengths @ members)
        np.divide(lengths, totals, out=shares, where=medium & (totals > 0))
    return sparse.csr_array((resource_preferences(outline, dominant) * shares) @ members)


def _filled(durations: np.ndarray, medium: np.ndarray) -> np.ndarray:
    """A resource with no duration is taken to be as long as the average of its medium."""
    known = durations[medium & (durations > 0)]
    return np.where(durations > 0, durations, known.mean() if len(known) else 1)
