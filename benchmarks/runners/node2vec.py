"""Time one node2vec library on one graph, in the library's own environment."""

# pyright: reportMissingImports=false

import os
import sys
import time
from collections.abc import Callable

import numpy as np

DIMENSION, WALKS, LENGTH, WINDOW, P, Q = 128, 4, 80, 10, 1.0, 0.5
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()

Embed = Callable[[int, int], np.ndarray]  # From the walks a node and their length to a row for each node.


def learngraph(
    sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, nodes: int, seed: int, device: str = "cpu"
) -> Embed:
    from learngraph.embed.plrec.node2vec import node2vec
    from learngraph.embed.plrec.settings import Node2VecSettings

    def embed(walks: int, length: int) -> np.ndarray:
        settings = Node2VecSettings(dimension=DIMENSION, walks=walks, length=length, window=WINDOW, p=P, q=Q)
        return node2vec(sources, targets, weights, nodes, settings, seed, device)

    return embed


def fastnode2vec(sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, nodes: int, seed: int) -> Embed:
    from fastnode2vec import Graph, Node2Vec

    edges = zip(map(str, sources.tolist()), map(str, targets.tolist()), weights.tolist(), strict=True)
    graph = Graph(edges, directed=False, weighted=True, verbose=False)

    def embed(walks: int, length: int) -> np.ndarray:
        model = Node2Vec(graph, DIMENSION, length, WINDOW, p=P, q=Q, workers=CORES, seed=seed)
        model.train(epochs=walks, verbose=False)  # Its epoch is one walk from each node.
        return model.wv[[str(node) for node in range(nodes)]]

    return embed


def pecanpy(sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, nodes: int, seed: int) -> Embed:
    from pecanpy.pecanpy import SparseOTF
    from scipy import sparse

    # Its other weighted second-order modes keep a number for each path of two edges, or for each pair of nodes.
    graph = SparseOTF(p=P, q=Q, workers=CORES, random_state=seed)
    matrix = sparse.csr_array((weights, (sources, targets)), shape=(nodes, nodes), dtype=np.float32)
    matrix = (matrix + matrix.T).sorted_indices()
    graph.indptr, graph.indices = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
    graph.data = matrix.data
    graph.set_node_ids([str(node) for node in range(nodes)])
    # It would compile these two afresh on each call, after the warm-up too.
    move_forward, has_neighbours = graph.get_move_forward(), graph.get_has_nbrs()
    graph.get_move_forward, graph.get_has_nbrs = lambda: move_forward, lambda: has_neighbours

    def embed(walks: int, length: int) -> np.ndarray:
        return graph.embed(DIMENSION, walks, length - 1, WINDOW, epochs=1)  # It counts steps, not nodes.

    return embed


def geometric(
    sources: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    nodes: int,
    seed: int,
    device: str = "cpu",
    batch_size: int = 128,
    worker_count: int = 0,
) -> Embed:
    """As in its own example. It walks on the CPU, in `worker_count` processes, whatever the device."""
    import torch
    from torch_geometric.nn import Node2Vec

    edges = torch.from_numpy(np.hstack([[sources, targets], [targets, sources]]))

    def embed(walks: int, length: int) -> np.ndarray:
        torch.manual_seed(seed)
        model = Node2Vec(edges, DIMENSION, length, min(WINDOW, length), walks, P, Q, num_nodes=nodes, sparse=True)
        optimiser = torch.optim.SparseAdam(list(model.to(device).parameters()), lr=0.01)
        for observed, noise in model.loader(batch_size=batch_size, shuffle=True, num_workers=worker_count):
            optimiser.zero_grad()
            model.loss(observed.to(device), noise.to(device)).backward()
            optimiser.step()
        return model().detach().cpu().numpy()

    return embed


def node2vec(sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, nodes: int, seed: int) -> Embed:
    """It keeps a number for each path of two edges, which a dense graph has billions of."""
    import networkx
    from node2vec import Node2Vec

    graph = networkx.Graph()
    graph.add_weighted_edges_from(zip(sources.tolist(), targets.tolist(), weights.tolist(), strict=True))

    def embed(walks: int, length: int) -> np.ndarray:
        if length < LENGTH:
            return np.empty(0)  # It has nothing to compile.
        walked = Node2Vec(graph, DIMENSION, length, walks, P, Q, workers=CORES, quiet=True, seed=seed)
        return walked.fit(window=WINDOW, min_count=1, epochs=1).wv[[str(node) for node in range(nodes)]]

    return embed


LIBRARIES = {library.__name__: library for library in (learngraph, fastnode2vec, pecanpy, geometric, node2vec)}


def main(library: str, given_file: str, result_file: str) -> None:
    given = np.load(given_file)
    edges = given["sources"], given["targets"], given["weights"]
    embed = LIBRARIES[library](*edges, 1 + int(given["targets"].max()), int(given["seed"]))
    embed(1, 3)  # Imports and compiles, off the clock for all alike.
    started = time.perf_counter()
    vectors = embed(WALKS, LENGTH)
    np.savez(result_file, vectors=vectors, seconds=time.perf_counter() - started)


if __name__ == "__main__":
    main(*sys.argv[1:])
