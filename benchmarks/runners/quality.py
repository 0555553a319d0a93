"""Train one peer with one setting. `quality.py` runs this in the library's own environment.

Usage: python quality.py PEER FOLDER SETTING_AS_JSON SEED

The folder has a file of events for each presentation. After each round of training, their scores are saved beside
them, and the epochs and seconds so far are printed. A line of input then asks for another round.
"""

# pyright: reportMissingImports=false

import json
import logging
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

ALS_ITERATIONS = 15
SASREC_EPOCHS = (2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128)


@dataclass(frozen=True)
class Presentation:
    """Its events, oldest first, and the learners who are `asked` about. Learners and resources count from 0."""

    learner: np.ndarray
    resource: np.ndarray
    age: np.ndarray
    """In days."""
    asked: np.ndarray
    shape: np.ndarray

    def first_opens(self) -> Self:
        kept = np.sort(np.unique(np.ravel_multi_index((self.learner, self.resource), self.shape), return_index=True)[1])
        return replace(self, learner=self.learner[kept], resource=self.resource[kept], age=self.age[kept])

    def weights(self, half_life: float | None) -> np.ndarray:
        return np.maximum(0.5 ** (self.age / (half_life or np.inf)), 1e-6)

    def no_scores(self) -> np.ndarray:
        return np.full(self.shape, -np.inf, dtype=np.float32)


Rounds = Iterator[tuple[int, np.ndarray]]  # The epochs so far, and a row of scores for each learner who is asked about.


def als(seed: int) -> Callable[..., Rounds]:
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy import sparse
    from threadpoolctl import threadpool_limits

    threadpool_limits(1, "blas")  # As implicit advises: it has threads of its own.

    def train(data: Presentation, half_life: float | None, **setting: Any) -> Rounds:
        confidence = sparse.csr_matrix((data.weights(half_life), (data.learner, data.resource)), data.shape).log1p()
        model = AlternatingLeastSquares(iterations=ALS_ITERATIONS, random_state=seed, **setting)
        model.fit(confidence, show_progress=False)
        scores = data.no_scores()
        learners, resources = np.unique(data.learner), np.unique(data.resource)
        scores[np.ix_(learners, resources)] = model.user_factors[learners] @ model.item_factors[resources].T
        yield ALS_ITERATIONS, scores[data.asked]

    return train


def sasrec(seed: int) -> Callable[..., Rounds]:
    import pandas as pd
    import torch
    from rectools.dataset import Dataset
    from rectools.models import SASRecModel

    logging.disable(logging.INFO)
    warnings.simplefilter("ignore")
    torch.manual_seed(seed)

    def train(data: Presentation, half_life: float | None, **setting: Any) -> Rounds:
        events = pd.DataFrame({"user_id": data.learner, "item_id": data.resource, "weight": data.weights(half_life)})
        events["datetime"] = pd.to_datetime(events.index)  # It needs only the order.
        events = events.groupby("user_id").tail(setting["session_max_len"] + 1)  # Or it would cut them in every round.
        sequences = events[events.duplicated("user_id", keep=False)]
        asked = np.intersect1d(data.asked, events["user_id"][events["item_id"].isin(sequences["item_id"])])
        model, scores = SASRecModel(loss="softmax", **setting), data.no_scores()
        dataset = Dataset.construct(events) if len(asked) else None
        for done, epochs in pairwise((0, *SASREC_EPOCHS)):
            if dataset:
                model.fit_partial(dataset, min_epochs=epochs - done, max_epochs=epochs - done)
                rows = model.recommend(asked, dataset, int(data.shape[1]), filter_viewed=False, add_rank_col=False)
                scores[rows["user_id"], rows["item_id"]] = rows["score"]
            yield epochs, scores[data.asked]

    return train


PEERS = {peer.__name__: peer for peer in (als, sasrec)}


def main(peer: str, folder: str, setting_as_json: str, seed: str) -> None:
    train, setting = PEERS[peer](int(seed)), json.loads(setting_as_json)
    files = sorted(Path(folder).glob("*.npz"))
    presentations = [Presentation(**np.load(file)) for file in files]
    if setting.pop("events") == "first":
        presentations = [each.first_opens() for each in presentations]
    seconds, started = 0.0, time.perf_counter()
    for results in zip(*(train(each, **setting) for each in presentations), strict=True):
        seconds += time.perf_counter() - started
        for file, (_, scores) in zip(files, results, strict=True):
            np.save(file.with_suffix(".npy"), scores)
        print(results[0][0], seconds, flush=True)
        if not sys.stdin.readline():
            return
        started = time.perf_counter()


if __name__ == "__main__":
    main(*sys.argv[1:])
