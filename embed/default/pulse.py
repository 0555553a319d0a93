"""All that scoring knows of a presentation and its class at one moment. It has no row for any learner."""

import io
import json
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np

from ...ontology.timeline import Item, Syllabus
from .links import Links
from .pace import Pace


@dataclass(frozen=True, eq=False)
class Pulse:
    syllabus: Syllabus
    pace: Pace
    now: float
    signals: dict[str, np.ndarray]
    """Those that are the same for every learner. Each has a value for each resource, or one for all."""
    facts: dict[str, np.ndarray]
    """What other signals and reasons are made from."""
    links: dict[str, Links]

    def spread(self, link: str, *amounts: np.ndarray) -> np.ndarray:
        return self.links[link].spread(len(self.syllabus.items), *amounts)

    def leading_to(self, link: str, resource: int) -> tuple[np.ndarray, np.ndarray]:
        """A link's column. It is kept, as a class is mostly told about the same few resources."""
        if (link, resource) not in self._columns:
            self._columns[link, resource] = self.links[link].column(resource)
        return self._columns[link, resource]

    @cached_property
    def _columns(self) -> dict[tuple[str, int], tuple[np.ndarray, np.ndarray]]:
        return {}

    @cached_property
    def types(self) -> "Grouping":
        return Grouping([item.type for item in self.syllabus.items])

    @cached_property
    def chapters(self) -> "Grouping":
        return Grouping([item.chapter for item in self.syllabus.items])

    def to_bytes(self) -> bytes:
        """A NumPy .npz file, whose `header` is JSON."""
        header = json.dumps(
            [asdict(self.syllabus), self.pace, self.now, *map(list, (self.signals, self.facts, self.links))]
        )
        arrays = [
            *self.signals.values(),
            *self.facts.values(),
            *(part for each in self.links.values() for part in each),
        ]
        np.savez(file := io.BytesIO(), *arrays, header=np.frombuffer(header.encode(), np.uint8), allow_pickle=False)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Pulse":
        file = np.load(io.BytesIO(content), allow_pickle=False)
        syllabus, pace, now, signals, facts, links = json.loads(file["header"].tobytes())
        arrays = (file[f"arr_{number}"] for number in range(len(file) - 1))
        return cls(
            Syllabus(**syllabus | {"items": [Item(*item) for item in syllabus["items"]]}),
            Pace(pace),
            now,
            {name: next(arrays) for name in signals},
            {name: next(arrays) for name in facts},
            {name: Links(*(next(arrays) for _ in Links._fields)) for name in links},
        )


class Grouping:
    """Resources by their type, or by their chapter."""

    def __init__(self, names: list[str | None]) -> None:
        self.names = np.array([name or "" for name in names], dtype=str)
        _, self._group = np.unique(self.names, return_inverse=True)
        self._order = np.argsort(self._group, kind="stable")
        counts = np.bincount(self._group)
        self._starts = counts.cumsum() - counts
        self.sizes = np.where([name is not None for name in names], counts[self._group], np.nan).astype(np.float32)

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each resource, the sum over its group."""
        return np.add.reduceat(values[..., self._order], self._starts, axis=-1)[..., self._group]

    def mean(self, values: np.ndarray) -> np.ndarray:
        """NaN for a resource that is in no group."""
        return self.total(values) / self.sizes
