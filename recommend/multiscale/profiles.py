"""What `multiscale` reads of learners: their attributes, and the order in which they opened a cohort's resources."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...cypher.database import Database
from ...cypher.library import query
from ...embed.multiscale.descriptions import Bags
from ..cohort import Cohort


class Profiles(NamedTuple):
    learners: Sequence[str]
    attributes: list[Bags]
    ages: np.ndarray
    """Learners by resources: how many others they have opened since, or -1 if they have not opened it."""


def pull_profiles(database: Database, cohort: Cohort, learners: Sequence[str]) -> Profiles:
    """Opens with no time come first, and those at one time in course order."""
    attributes: list[Bags] = [{} for _ in learners]
    ages, place_of = np.full((len(learners), len(cohort.resources)), -1), {each: at for at, each in enumerate(learners)}
    for learner, resources, times, background in database.read(query("recommend/histories"), learners=list(learners)):
        attributes[place_of[learner]] = {field: [value] for field, value in background}
        columns = np.array([cohort.column_of.get(resource, -1) for resource in resources], dtype=int)
        in_order = columns[np.lexsort((columns, times))]
        latest_first = in_order[in_order >= 0][::-1]
        ages[place_of[learner], latest_first] = np.arange(len(latest_first))
    return Profiles(learners, attributes, ages)
