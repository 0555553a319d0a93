"""Book-Crossing, the click-prediction benchmark of the LKGA paper, read straight into arrays and split as CKAN does."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..embed.lkga.data import Clicks
from ..embed.triples import Triples
from ..errors import InputError

RATINGS, GRAPH = "ratings_final.txt", "kg_final.txt"
COLUMNS = {RATINGS: ("user", "item", "label"), GRAPH: ("head", "relation", "tail")}
SHARES = 0.6, 0.8
"""Where the training part ends, and where the validation part does."""
MOST_DIGITS = 18


class Parts(NamedTuple):
    clicks: Clicks
    """The training part's positives. Its negatives are left out, as their number gives a user's other labels away."""
    validation: np.ndarray
    test: np.ndarray


@dataclass(frozen=True, eq=False)
class BookCrossing:
    ratings: np.ndarray
    """A user, an item and a label in each row."""
    graph: Triples
    """The items are its first entities."""

    def split(self, seed: int) -> Parts:
        """At random, 6:2:2. A user with no positive in the training part is dropped."""
        rows = np.random.default_rng(seed).permutation(self.ratings)
        training, *others = np.split(rows, [int(share * len(rows)) for share in SHARES])
        opened = np.unique(training[training[:, 2] == 1, :2], axis=0)
        validation, test = (part[np.isin(part[:, 0], opened[:, 0])] for part in others)
        if any(len(np.unique(part[:, 2])) < 2 for part in (validation, test)):
            raise InputError(f"{RATINGS} has too few rows: the validation and test parts must each have both labels.")
        users, items = (1 + self.ratings[:, :2].max(axis=0)).tolist()
        offered = np.column_stack([np.zeros(items, dtype=int), np.arange(items)])
        return Parts(Clicks(users, items, opened, np.zeros(users, dtype=bool), offered, self.graph), validation, test)


def read_folders(path: Path) -> dict[str, BookCrossing]:
    """By name: this folder, if it holds the files, or else each of its subfolders that does."""
    if not path.is_dir():
        raise InputError(f"{path} is not a folder. Name the one that holds {RATINGS} and {GRAPH}.")
    for folders in [path], sorted(path.iterdir()):
        if found := [folder for folder in folders if any((folder / name).exists() for name in COLUMNS)]:
            return {folder.resolve().name: read_book_crossing(folder) for folder in found}
    raise InputError(f"Neither {path} nor a folder in it holds {RATINGS} and {GRAPH}.")


def read_book_crossing(folder: Path) -> BookCrossing:
    """Ids are numbered afresh, so that gaps in them cost nothing. An item's id is its entity's."""
    ratings, triples = _read(folder / RATINGS), np.unique(_read(folder / GRAPH), axis=0)
    items = np.unique(ratings[:, 1])
    entities = np.concatenate([items, np.setdiff1d(triples[:, [0, 2]], items)])
    order = entities.argsort()
    for rows, column in (ratings, 1), (triples, 0), (triples, 2):
        rows[:, column] = order[np.searchsorted(entities, rows[:, column], sorter=order)]
    for rows, column in (ratings, 0), (triples, 1):
        rows[:, column] = np.unique(rows[:, column], return_inverse=True)[1]
    return BookCrossing(ratings, Triples(triples, len(entities), 1 + int(triples[:, 1].max())))


def _read(file: Path) -> np.ndarray:
    try:
        lines = file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    rows = []
    for number, line in enumerate(lines, start=1):
        if cells := line.split():
            if fault := _fault(cells, COLUMNS[file.name]):
                raise InputError(f"{file}, line {number}: {fault}.")
            rows.append(list(map(int, cells)))
    if not rows:
        raise InputError(f"{file} is empty.")
    return np.array(rows)


def _fault(cells: list[str], columns: tuple[str, ...]) -> str | None:
    if len(cells) != len(columns):
        return f"expected {len(columns)} numbers ({', '.join(columns)}) between tabs, and found {len(cells)}"
    for column, cell in zip(columns, cells, strict=True):
        if column == "label" and cell not in ("0", "1"):
            return f"the label must be 0 or 1, not {cell[:30]!r}"
        if not (cell.isascii() and cell.isdigit() and len(cell) <= MOST_DIGITS):
            return f"the {column} must be a whole number from 0, of up to {MOST_DIGITS} digits, not {cell[:30]!r}"
    return None
