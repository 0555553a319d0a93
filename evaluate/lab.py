"""What an evaluation or an experiment works with."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from ..cypher.bookkeeping import settled
from ..cypher.database import Database
from ..cypher.pull import pull_graph
from ..embed.options import Training
from ..errors import InputError
from ..ontology.graph import Graph
from ..progress import step
from .protocol import Protocol, SplitName
from .splits import Split, split_graph
from .trial import Trial, open_trial


@dataclass(frozen=True)
class Lab:
    database: Database
    """The user's own. It is only ever read, and is not started unless it is."""
    training: Training
    split: SplitName | None = None
    """The user's choice, in place of an experiment's own."""
    cut: date | None = None
    data: Path | None = None
    """Files that an experiment reads instead of the graph."""

    @cached_property
    def graph(self) -> Graph:
        with settled(self.database):
            return pull_graph(self.database)

    def trial(
        self, usual_split: SplitName, of_lists: bool = False, alter: Callable[[Split], Split] = lambda split: split
    ) -> AbstractContextManager[Trial]:
        if of_lists and self.split == "click":
            raise InputError("This experiment marks ranked lists, so it does not go with the click split.")
        protocol = Protocol(self.split or ("calendar" if self.cut else usual_split), self.cut, self.training.seed)
        graph = self.graph
        with step("Splitting"):
            split = alter(split_graph(graph, protocol))
        return open_trial(self.database.settings.home, split, self.training)
