"""Named values that a load records for later loads, such as the home page of the first xAPI accounts."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Self

from ..ontology.schema import PREFIX_KEY
from .database import Database, Transaction
from .library import query

PERSONAL_KEY_PREFIX = "personal="


class PersonalKey(NamedTuple):
    """The key of an entry about `people`, which is deleted when one of them is forgotten."""

    kind: str
    people: tuple[str, ...]
    item: str = ""

    def encode(self) -> str:
        return PERSONAL_KEY_PREFIX + json.dumps(self, ensure_ascii=False)

    def add_prefix(self, prefix: str) -> Self:
        return self._replace(people=tuple(prefix + id for id in self.people), item=self.item and prefix + self.item)


def parse_personal_keys(keys: Iterable[str]) -> dict[str, PersonalKey]:
    fields = {key: json.loads(key.partition("=")[2]) for key in keys if key.startswith(PERSONAL_KEY_PREFIX)}
    return {key: PersonalKey(kind, tuple(people), item) for key, (kind, people, item) in fields.items()}


def find_personal_keys(keys: Iterable[str], is_match: Callable[[str], object]) -> list[str]:
    """Return those of `keys` that name a person for whom `is_match` is true."""
    return [key for key, parsed in parse_personal_keys(keys).items() if any(map(is_match, parsed.people))]


def read_metadata(database: Database) -> dict[str, str]:
    return dict(map(tuple, database.read(query("metadata/read"))))


def write_metadata(writer: Database | Transaction, values: Mapping[str, str]) -> None:
    if values:
        writer.write(query("metadata/write"), values=dict(values))


def list_prefixes(metadata: Mapping[str, str]) -> set[str]:
    """Return each `--prefix` that a load or a post has used."""
    return {key.removeprefix(PREFIX_KEY) for key in metadata if key.startswith(PREFIX_KEY)}
