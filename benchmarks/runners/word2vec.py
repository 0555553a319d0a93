"""Run one job with gensim, in its own environment."""

# pyright: reportMissingImports=false

import os
import sys
import time
from typing import Any

import numpy as np
from gensim.models import KeyedVectors, Word2Vec


def time_training(given: Any) -> dict[str, Any]:
    """One pass of skip-gram over `walks`, on all cores."""
    walks = given["walks"].tolist()
    model = Word2Vec(vector_size=128, window=10, sg=1, min_count=0, workers=os.cpu_count() or 1)
    model.build_vocab(walks)
    started = time.perf_counter()
    model.train(walks, total_examples=len(walks), epochs=1)
    return {"seconds": time.perf_counter() - started}


def train_words(given: Any) -> dict[str, Any]:
    """Skip-gram over `sentences`, whose words are separated by spaces, on all cores."""
    sentences, started = [sentence.split() for sentence in given["sentences"].tolist()], time.perf_counter()
    settings = {"vector_size": int(given["dimension"]), "epochs": int(given["epochs"]), "workers": os.cpu_count() or 1}
    trained = Word2Vec(sentences, sg=1, min_count=1, seed=0, **settings).wv
    return {"seconds": time.perf_counter() - started, "keys": trained.index_to_key, "vectors": trained.vectors}


def load_vectors(given: Any) -> dict[str, Any]:
    """Read the file at `path`, which is in word2vec's text format."""
    loaded = KeyedVectors.load_word2vec_format(str(given["path"]))
    return {"keys": loaded.index_to_key, "vectors": loaded.vectors}


if __name__ == "__main__":
    _, given_file, result_file = sys.argv[1:]
    given = np.load(given_file)
    jobs = {job.__name__: job for job in (time_training, train_words, load_vectors)}
    np.savez(result_file, **jobs[str(given["job"])](given))
