"""A scratch database that holds the past of a split, and the models that have been trained on it."""

import time
from functools import cache
from typing import NamedTuple

from ..cypher.database import Database
from ..embed.job import embed
from ..embed.options import Training
from ..recommend.methods import Builder


class _Run(NamedTuple):
    training: Training
    seconds: float


class Bench(Builder):
    def __init__(self, database: Database, training: Training) -> None:
        super().__init__(database)
        self.training, self.cohort = training, cache(self.pull_cohort)
        self._trained: dict[str, _Run] = {}

    def train(self, name: str, training: Training) -> float:
        """As `learngraph embed` does, unless it is so trained already. Returns the seconds that that took."""
        if name not in self._trained or self._trained[name].training != training:
            started = time.perf_counter()
            embed(self.database, [name], training)
            self.model.cache_clear()
            self._trained[name] = _Run(training, time.perf_counter() - started)
        self.model(name)  # fetched now, so that it does not count as serving
        return self._trained[name].seconds
