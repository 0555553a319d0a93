"""Time one library's TransD, in its own environment. A row is a vector and then its projection vector."""

# pyright: reportMissingImports=false

import sys
import time
from typing import Any

import numpy as np
import torch


def learngraph(given: Any, device: str = "cpu") -> dict[str, Any]:
    from learngraph.embed.transd.fitting import train_transd
    from learngraph.embed.transd.settings import TransdSettings
    from learngraph.embed.triples import Triples

    triples = Triples(given["train"], int(given["entities"]), int(given["relations"]))
    settings, started = TransdSettings(epochs=int(given["epochs"])), time.perf_counter()
    rng = np.random.default_rng(int(given["seed"]))
    entities, relations = train_transd(triples, settings, rng, torch.device(device))
    return {"seconds": time.perf_counter() - started, "entities": entities, "relations": relations}


def pykeen(given: Any, device: str = "cpu") -> dict[str, Any]:
    from pykeen.models import TransD
    from pykeen.training import SLCWATrainingLoop
    from pykeen.triples import CoreTriplesFactory

    triples = CoreTriplesFactory(torch.from_numpy(given["train"]), int(given["entities"]), int(given["relations"]))
    model = TransD(triples_factory=triples, embedding_dim=100, random_seed=int(given["seed"])).to(device)
    optimiser = torch.optim.Adam(model.get_grad_params(), float(given["rate"]))
    loop = SLCWATrainingLoop(
        model=model, triples_factory=triples, optimizer=optimiser, automatic_memory_optimization=False
    )
    started = time.perf_counter()
    loop.train(triples, int(given["epochs"]), batch_size=4096, use_tqdm=False, pin_memory=False)
    result: dict[str, Any] = {"seconds": time.perf_counter() - started}
    with torch.no_grad():
        for name, tables in ("entities", model.entity_representations), ("relations", model.relation_representations):
            result[name] = torch.hstack([table() for table in tables]).cpu()
        return result | {"distances": -model.predict_hrt(torch.from_numpy(given["test"]).to(device))[:, 0].cpu()}


if __name__ == "__main__":
    library, given_file, result_file = sys.argv[1:]
    np.savez(result_file, **{"learngraph": learngraph, "pykeen": pykeen}[library](np.load(given_file)))
