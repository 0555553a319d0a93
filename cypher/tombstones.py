"""Recognizing forgotten ids, alone or inside other strings, when only their keyed hashes are left."""

import hashlib
import re
import shlex
from collections.abc import Iterable, Iterator

from .database import Database
from .keys import KeyRing
from .library import query
from .metadata import list_prefixes, read_metadata

WORD_RUN = r"[^\W_]+(?:[._-][^\W_]+)*"
"""Words joined by punctuation. An id inside another string is some consecutive words of one such run."""
MAX_ID_WORDS = 6
MIN_DISTINCTIVE_LENGTH, MIN_LENGTH_IN_PATH = 6, 4
REDACTED_PREFIX = "forgotten-"


def compute_digest(unkeyed_id: str) -> str:
    """Format 1 stored this digest. Now it is only the input of `Key.build_tombstone`."""
    return hashlib.sha256(f"forgotten {unkeyed_id}".encode(errors="replace")).hexdigest()


def read_tombstones(database: Database) -> set[str]:
    return set(database.read(query("forget/digests"))[0]["digests"])


def get_key_id(tombstone: str) -> str:
    return tombstone.partition("-")[0]


def parse_prefixes(commands: Iterable[str]) -> set[str]:
    """Return the values of --prefix in the commands of some loads, and the empty prefix."""
    arguments = (argument for command in commands for argument in shlex.split(command))
    return {"", *(argument.removeprefix("--prefix=") for argument in arguments if argument.startswith("--prefix="))}


class TombstoneMatcher:
    """Raises DatabaseError if the key of a tombstone is not available, as its person could not be left out."""

    def __init__(self, database: Database, keys: KeyRing, tombstones: set[str], prefix: str = "") -> None:
        self._key_ring, self._tombstones = keys, tombstones
        self._keys = [keys.get_key(key_id) for key_id in sorted(set(map(get_key_id, tombstones)))]
        [[commands, courses, self.presentations]] = database.read(query("forget/context"))
        self.prefixes = {prefix, *list_prefixes(read_metadata(database)), *parse_prefixes(commands)}
        self._course_parts = {part for course in courses for part in _iterate_id_candidates(course)}
        self._redacted_runs: dict[str, str] = {}

    def find_tombstones(self, id: str) -> list[str]:
        """`id` may hold a keyed or an unkeyed pseudonym."""
        digest = compute_digest(self._key_ring.decrypt_pseudonyms(id))
        return [tombstone for key in self._keys if (tombstone := key.build_tombstone(digest)) in self._tombstones]

    def redact_text(self, text: str) -> str:
        """Replace each forgotten id in `text` that is distinctive, and is no part of a course's id.

        A plain number or word, such as 17 or ann, may mean anything there, and is left unchanged.
        """

        def redact_run(match: re.Match[str]) -> str:
            if (run := match[0]) not in self._redacted_runs:
                candidates = filter(_is_distinctive, _iterate_id_candidates(run))
                self._redacted_runs[run] = self._redact(run, set(candidates) - self._course_parts)
            return self._redacted_runs[run]

        return re.sub(WORD_RUN, redact_run, text)

    def redact_command(self, command: str) -> str:
        """Drop the options of a load that name a forgotten person, and replace such an id in its paths."""
        arguments, prefix = shlex.split(command), max(parse_prefixes([command]), key=len)
        kept_arguments = arguments[:2]
        for argument in arguments[2:]:
            option, _, value = argument.partition("=")
            if not option.startswith("--"):
                candidates = {part for part in _iterate_id_candidates(argument) if len(part) >= MIN_LENGTH_IN_PATH}
                kept_arguments.append(self._redact(argument, candidates))
            elif option not in ("--staff", "--learner") or not self.find_tombstones(prefix + value):
                kept_arguments.append(argument)
        return shlex.join(kept_arguments)

    def _redact(self, text: str, candidates: set[str]) -> str:
        for candidate in sorted(candidates, key=lambda candidate: (-len(candidate), candidate)):
            tombstones = [found for prefix in self.prefixes for found in self.find_tombstones(prefix + candidate)]
            if tombstones:
                text = re.sub(build_word_pattern(candidate), REDACTED_PREFIX + min(tombstones)[-12:], text)
        return text


def build_word_pattern(id: str) -> str:
    """Return a regular expression that matches `id` where no letter or digit adjoins it."""
    return rf"(?<![^\W_]){re.escape(id)}(?![^\W_])"


def _iterate_id_candidates(text: str) -> Iterator[str]:
    for run in re.findall(WORD_RUN, text):
        spans = [word.span() for word in re.finditer(r"[^\W_]+", run)]
        for index, (start, _) in enumerate(spans):
            yield from (run[start:end] for _, end in spans[index : index + MAX_ID_WORDS])


def _is_distinctive(id: str) -> bool:
    return len(id) >= MIN_DISTINCTIVE_LENGTH and not id.isalpha() and any(map(str.isalpha, id))
