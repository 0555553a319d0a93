"""How strongly an edge ties its ends, in a walk and in folding in a new learner."""

import numpy as np

UNIT_USES = np.e - 1
"""The number of uses that weighs 1, as an edge does that is not about use."""


def edge_weights(uses: np.ndarray) -> np.ndarray:
    """log(1 + clicks or attempts). An edge is there because of at least one use, whatever count came with it."""
    return np.log1p(np.maximum(uses, 1))
