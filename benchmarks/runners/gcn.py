"""Time one torch-geometric network for each learner, in the library's own environment."""

# pyright: reportMissingImports=false

import sys
import time

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch_geometric.nn import GCN
from torch_geometric.utils import to_undirected

HIDDEN, STEPS, LEARNING_RATE, WEIGHT_DECAY = 16, 200, 0.01, 5e-4


def fit(vectors: torch.Tensor, edges: torch.Tensor, tried: torch.Tensor, correct: torch.Tensor) -> torch.Tensor:
    network = GCN(vectors.shape[1], HIDDEN, 2, 1, cached=True)
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    for _ in range(STEPS):
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(network(vectors, edges)[tried, 0], correct.float()).backward()
        optimiser.step()
    return network(vectors, edges).detach()[:, 0]


def main(_: str, given_file: str, result_file: str) -> None:
    given = {name: torch.from_numpy(each) for name, each in np.load(given_file).items()}
    vectors, edges = given["vectors"], to_undirected(given["links"].long().T, num_nodes=len(given["vectors"]))
    torch.manual_seed(0)
    started = time.perf_counter()
    owns = (given["learner"] == learner for learner in range(given["learners"]))
    scores = torch.stack([fit(vectors, edges, given["exercise"][own], given["correct"][own]) for own in owns])
    np.savez(result_file, seconds=time.perf_counter() - started, scores=scores)


if __name__ == "__main__":
    main(*sys.argv[1:])
