"""Check that gensim loads each exported .vec file, and finds in it the keys and vectors of its Parquet file."""

import argparse
import sys
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import peers
import polars as pl


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path, help="what `learngraph export` wrote")
    directory = parser.parse_args().directory.resolve() / "vectors"
    if not (files := sorted(directory.glob("*.vec"))):
        sys.exit(f"{directory} has no .vec file.")
    for file in files:
        expected = pl.read_parquet(file.with_suffix(".parquet"))
        loaded = peers.run("word2vec", "gensim", job="load_vectors", path=str(file))
        keys = [unquote(key) for key in loaded["keys"].tolist()]
        np.testing.assert_array_equal(keys, (expected["label"] + ":" + expected["id"]).to_list())
        np.testing.assert_allclose(loaded["vectors"], expected["vector"].to_numpy(), rtol=1e-6)
        print(f"{file.name}: gensim loads all {len(keys):,} vectors")


if __name__ == "__main__":
    main()
