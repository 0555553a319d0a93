"""Compare learngraph's word2vec with gensim's, on the exercises of a snapshot file.

Both have the same texts, width, window, noise and epochs, and all cores. The precision is the fraction of each
exercise's ten nearest, by the centred vectors that `gcn` links by, that share a knowledge point with it.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import peers

from learngraph.embed.gcn.exercise_text import DIMENSION, mean_of_parts
from learngraph.embed.gcn.trainer import CONTAINS
from learngraph.embed.word2vec import count_epochs, train_word2vec
from learngraph.embed.words import WordVectors, centred
from learngraph.ontology import Label
from learngraph.ontology.parcel import load_parcel
from learngraph.ontology.text import words

NEIGHBOUR_COUNT = 10


def compute_precision(vectors: np.ndarray, knowledge_points: np.ndarray) -> float:
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -np.inf)
    nearest = np.argsort(-cosines, axis=1)[:, :NEIGHBOUR_COUNT]
    return float(np.take_along_axis(knowledge_points @ knowledge_points.T > 0, nearest, axis=1).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshot", type=Path, help="a file from `learngraph snapshot FILE gcn`")
    _, snapshot = load_parcel(parser.parse_args().snapshot, "snapshot").contents["gcn"]
    nodes, edges = snapshot.nodes[Label.EXERCISE], snapshot.edges[CONTAINS]
    exercises = [[*filter(None, map(words, texts))] for texts in zip(nodes["stem"], nodes["analysis"], strict=True)]
    sentences = list(dict.fromkeys(part for parts in exercises for part in parts))
    knowledge_points = np.zeros((len(exercises), len(snapshot.ids[Label.KNOWLEDGE_POINT])))
    knowledge_points[edges.sources, edges.targets] = 1

    started = time.perf_counter()
    results = {"learngraph": (train_word2vec(sentences, DIMENSION, 0, "cpu"), time.perf_counter() - started)}
    given = {"sentences": [*map(" ".join, sentences)], "epochs": count_epochs(sum(map(len, sentences)))}
    peer = peers.run("word2vec", "gensim", job="train_words", dimension=DIMENSION, **given)
    index_of = {word: index for index, word in enumerate(peer["keys"].tolist())}
    results["gensim"] = WordVectors(index_of, peer["vectors"]), peer["seconds"]
    print(f"{'library':<12}{'seconds':>9}{'precision':>11}")
    for library, (word_vectors, seconds) in results.items():
        vectors = centred(np.array([mean_of_parts(parts, word_vectors) for parts in exercises]))
        print(f"{library:<12}{seconds:>9.2f}{compute_precision(vectors, knowledge_points):>11.3f}")


if __name__ == "__main__":
    main()
