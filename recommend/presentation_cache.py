"""What the shared rules read about presentations. It is valid until the graph's `facts` change."""

from collections.abc import Sequence
from functools import lru_cache, partial

from ..cypher.database import Database
from ..ontology import Label
from .availability import read_restrictions
from .class_size import is_small_class
from .clock import read_term
from .results import Access, has_dates, is_open

CACHE_SIZE = 2_048


class PresentationCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.get_term = lru_cache(CACHE_SIZE)(partial(read_term, database))
        self.is_small_class = lru_cache(CACHE_SIZE)(partial(is_small_class, database))
        self._get_restrictions = lru_cache(CACHE_SIZE)(partial(read_restrictions, database))

    def get_reference_time(self, presentation: str, as_of: int | None = None) -> float:
        return as_of or self.get_term(presentation, None).reference_time

    def is_open(self, presentation: str, opens: int | None, closes: int | None) -> bool:
        return is_open(self.get_reference_time(presentation) if has_dates(opens, closes) else 0, opens, closes)

    def read_access(
        self, presentation: str, label: Label, learners: Sequence[str], as_of: int | None = None
    ) -> dict[str, Access]:
        """The learners' state is never cached. The result is empty if the presentation restricts nothing."""
        get_time = partial(self.get_reference_time, presentation, as_of)
        return self._get_restrictions(presentation).evaluate(self._database, label, learners, as_of, get_time)
