"""Cohorts small enough to work by hand."""

import numpy as np
from scipy import sparse

from learngraph.recommend.cohort import Cohort
from learngraph.recommend.results import Resource


def cohort_of(*opened):
    """Learner `ln` opened the resources whose letters are in the nth word."""
    clicks = [[letter in word for letter in "abcd"] for word in (*opened, "")]
    resources = [Resource(letter, letter.upper()) for letter in "abcd"]
    return Cohort(
        "P", resources, [f"l{n}" for n in range(len(opened))], sparse.csr_array(np.array(clicks, dtype=float))
    )
