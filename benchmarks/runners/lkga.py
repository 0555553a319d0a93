"""Time each epoch of LKGA or RippleNet, in the library's own environment, and score some pairs after it."""

# pyright: reportMissingImports=false

import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch

Entrant = tuple[Callable[[], object], Callable[[], np.ndarray]]  # Runs an epoch, and scores the pairs.


def learngraph(given: dict[str, Any]) -> Entrant:
    from learngraph.embed.lkga.data import Clicks
    from learngraph.embed.lkga.fitting import Trainer
    from learngraph.embed.lkga.settings import LkgaSettings
    from learngraph.embed.triples import Triples

    graph = Triples(given["rows"], given["entities"], given["relations"])
    clicks = Clicks(*(given[name] for name in ("learners", "resources", "opened", "in_order", "offered")), graph)
    trainer = Trainer(clicks, LkgaSettings(dimension=given["dimension"]), given["seed"], torch.device("cpu"))
    return trainer.run_epoch, lambda: trainer.represent(clicks.opened).logits(given["pairs"])


def ripplenet(given: dict[str, Any]) -> Entrant:
    from recbole.config import Config
    from recbole.data import create_dataset, data_preparation
    from recbole.data.interaction import Interaction
    from recbole.model.knowledge_aware_recommender import RippleNet
    from recbole.trainer import KGTrainer
    from recbole.utils import init_seed

    warnings.simplefilter("ignore")
    Path("clicks").mkdir()
    pairs = given["pairs"][:, :2]
    items = np.union1d(given["opened"][:, 1], pairs[:, 1])
    for suffix, columns, rows in (
        ("train.inter", ("user_id", "item_id"), given["opened"]),
        ("valid.inter", ("user_id", "item_id"), given["opened"][:1]),  # never used: the pairs are marked apart
        ("test.inter", ("user_id", "item_id"), pairs),
        ("kg", ("head_id", "relation_id", "tail_id"), given["walked"]),
        ("link", ("item_id", "entity_id"), np.column_stack([items, items])),
    ):
        header = "\t".join(f"{name}:token" for name in columns)
        np.savetxt(f"clicks/clicks.{suffix}", rows, "%d", "\t", header=header, comments="")
    settings = {"embedding_size": "dimension", "n_hop": "hops", "n_memory": "set_size", "train_batch_size": "batch"}
    settings = {theirs: given[ours] for theirs, ours in (settings | {"learning_rate": "rate"}).items()}
    settings |= {"data_path": ".", "benchmark_filename": ["train", "valid", "test"], "use_gpu": False}
    sys.argv = sys.argv[:1]  # it would read them as settings
    config = Config("RippleNet", "clicks", config_dict=settings)
    init_seed(given["seed"], reproducibility=False)
    data = create_dataset(config)
    batches = data_preparation(config, data)[0]
    model = RippleNet(config, batches._dataset)
    trainer = KGTrainer(config, model)
    asked = Interaction(
        {name: data.token2id(name, ids.astype(str)) for name, ids in zip(("user_id", "item_id"), pairs.T, strict=True)}
    )

    @torch.no_grad()
    def score() -> np.ndarray:
        return torch.cat([model.predict(asked[at : at + 1024]) for at in range(0, len(pairs), 1024)]).numpy()

    return lambda: trainer._train_epoch(batches, 0), score


def main(library: str, given_file: str, result_file: str) -> None:
    given = {name: each if each.ndim else each.item() for name, each in np.load(given_file).items()}
    run_epoch, score = {"learngraph": learngraph, "ripplenet": ripplenet}[library](given)
    seconds, scores = [], []
    for _ in range(given["epochs"]):
        started = time.perf_counter()
        run_epoch()
        seconds.append(time.perf_counter() - started)
        scores.append(score())
    np.savez(result_file, seconds=seconds, scores=scores)


if __name__ == "__main__":
    main(*sys.argv[1:])
