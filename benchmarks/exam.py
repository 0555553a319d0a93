"""Putting a split to a peer, and making lists of its scores by our rules."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple

import numpy as np
import peers
import polars as pl

from learngraph.evaluate.list_metrics import mark_each, means
from learngraph.evaluate.past import placements
from learngraph.evaluate.protocol import Protocol
from learngraph.evaluate.splits import split_graph
from learngraph.ontology import INTERACTIONS, Label
from learngraph.ontology.graph import Graph
from learngraph.ontology.schema import DAY

Setting = dict[str, Any]
K = 10


@dataclass(frozen=True)
class Question:
    """One presentation's part of a split: what a peer is told, and the rules that make lists of its scores."""

    presentation: str
    learners: pl.Series
    resources: pl.Series
    arrays: dict[str, np.ndarray]
    allowed: np.ndarray
    popularity: np.ndarray

    def lists(self, scores: np.ndarray) -> pl.DataFrame:
        order = np.lexsort((np.broadcast_to(-self.popularity, scores.shape), -scores, ~self.allowed))[:, :K]
        rows, places = np.nonzero(np.take_along_axis(self.allowed, order, axis=1))
        lists = {"learner": self.learners[rows], "resource": self.resources[order[rows, places]], "rank": places + 1}
        return pl.DataFrame(lists).with_columns(presentation=pl.lit(self.presentation, self.learners.dtype))


class Round(NamedTuple):
    epochs: int
    seconds: float
    figures: dict[str, float]

    @property
    def ndcg(self) -> float:
        return self.figures["ndcg"]


class Exam:
    """A split, with the means to put it to a peer and to mark any entrant's lists."""

    def __init__(self, graph: Graph, protocol: Protocol) -> None:
        self.protocol, self.split = protocol, split_graph(graph, protocol)

    @cached_property
    def validation(self) -> "Exam":
        """A split of this one's past."""
        cut, seed = self.protocol.cut, self.protocol.seed
        earlier = replace(self.protocol, cut=cut - timedelta(weeks=1)) if cut else replace(self.protocol, seed=seed + 1)
        return Exam(self.split.past, earlier)

    def mark(self, lists: pl.DataFrame) -> dict[str, float]:
        return means(mark_each(self.split.hidden, lists, K))

    def rounds(self, peer: str, setting: Setting) -> Iterator[Round]:
        """The peer's marks after each round of training. It trains only as far as these are asked for."""
        with tempfile.TemporaryDirectory() as folder:
            files = {Path(folder, f"{at}.npz"): question for at, question in enumerate(self._questions)}
            for file, question in files.items():
                np.savez(file, **question.arrays)
            command = peers.command("quality", peer, folder, json.dumps(setting), self.protocol.seed)
            with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, text=True, env=peers.ENVIRONMENT) as runner:
                assert runner.stdout
                for line in runner.stdout:
                    epochs, seconds = line.split()
                    lists = (question.lists(np.load(file.with_suffix(".npy"))) for file, question in files.items())
                    yield Round(int(epochs), float(seconds), self.mark(pl.concat(lists)))
                    print(file=runner.stdin, flush=True)
            if runner.returncode:
                raise subprocess.CalledProcessError(runner.returncode, command)

    @cached_property
    def _questions(self) -> list[Question]:
        return [self._question(run) for run in self.split.hidden["presentation"].unique(maintain_order=True)]

    def _question(self, presentation: str) -> Question:
        past = self.split.past
        placed = placements(past).filter(presentation=presentation).select(id="target")
        # The split has lifted every date but those that bar a resource.
        resources = past.nodes[Label.RESOURCE].join(placed, on="id", how="semi", maintain_order="left")
        resources = resources.select(target="id", available=pl.coalesce("opens", "closes").is_null())
        opens = past.edges[INTERACTIONS].select("source", "target", "times")
        opens = opens.join(resources.with_row_index("resource"), on="target", maintain_order="left")
        asked = self.split.hidden.filter(presentation=presentation)["learner"].unique(maintain_order=True)
        learners = pl.concat([asked.alias("source"), opens["source"]]).unique(maintain_order=True).to_frame()
        opens = opens.join(learners.with_row_index("learner"), on="source", maintain_order="left")

        # Events at one time go in random order. Their age runs by the calendar, or else by each learner's own days.
        events = opens.select("learner", "resource", time="times").explode("time")
        events = events.sample(fraction=1, shuffle=True, seed=self.protocol.seed).sort("time", maintain_order=True)
        now = pl.col("time").max() if self.protocol.cut else pl.col("time").max().over("learner")
        events = events.select("learner", "resource", age=(now - pl.col("time")) / DAY)

        opened = np.zeros((len(learners), len(resources)), dtype=bool)
        opened[opens["learner"], opens["resource"]] = True
        arrays = {column.name: column.to_numpy() for column in events}
        arrays |= {"asked": np.arange(len(asked)), "shape": np.array(opened.shape)}
        allowed = ~opened[: len(asked)] & resources["available"].to_numpy()
        return Question(presentation, asked, resources["target"], arrays, allowed, opened.sum(axis=0))
