"""What a load has read, and what it left out."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

import polars as pl

from ..errors import InputError
from ..ontology.graph import Graph
from ..ontology.tables import Tables
from .platforms.log_source import SUPERSEDED_SCHEMA, LogSource
from .platforms.xapi_account import Account
from .platforms.xapi_sessions import Impersonation, Timeline
from .reading import Reading
from .reports.model import Report

EXAMPLES = 5


class FileRead(NamedTuple):
    path: str
    format: str
    table: str
    rows: int


@dataclass
class Input:
    reading: Reading
    tables: Tables = field(default_factory=Tables)
    files: list[FileRead] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """What was left out, and why."""
    notes: list[str] = field(default_factory=list)
    digests: set[str] = field(default_factory=set)
    """A hash of each file and the prefix, by which a load that was cut short is known again."""
    metadata: dict[str, str] = field(default_factory=dict)
    """Values that the load records in the graph for later loads."""
    obsolete: Graph = field(default_factory=Graph)
    """The ids of stored nodes, and the ends of stored edges, that this load's rows replace under other ids."""
    identities: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """Platform user ids by case-folded full name or e-mail address, to match reports that have no ids. Never stored."""
    reports: list[Report] = field(default_factory=list)
    """Moodle reports whose items are matched with the catalogue in `reconcile_input`."""
    accounts: dict[str, set[tuple[str, str | None]]] = field(default_factory=lambda: defaultdict(set))
    """By xAPI home page, in the order read: each account name, with a course that it appears in."""
    timelines: dict[Account, Timeline] = field(default_factory=lambda: defaultdict(list))
    impersonations: set[Impersonation] = field(default_factory=set)
    """The xAPI "log in as" sessions that start in this load."""
    unconfirmed: dict[str, str] = field(default_factory=dict)
    """The type of each xAPI object that is kept only if the load or the graph has it as a resource, by object id."""
    logs: list[LogSource] = field(default_factory=list)
    """The Moodle logs of the load, whose clocks are aligned in `reconcile_input`."""
    superseded: pl.DataFrame = field(default_factory=SUPERSEDED_SCHEMA.to_frame)
    """Stored events (`learner`, `resource`, `time`) to drop before the load's own are merged in."""

    def set_aside(self, path: PurePath, count: int, faults: Iterable[str], noun: str = "row") -> None:
        """Bad rows stop the load unless the user asked to skip them. `faults` gives each one's place and cause."""
        report = [f"{path}: {count:,} bad {noun}{'s' * (count > 1)}", *islice(faults, EXAMPLES)]
        text = "\n  ".join(report + [f"and {count - EXAMPLES:,} more"] * (count > EXAMPLES))
        if not self.reading.skip_bad_rows:
            advice = "" if self.reading.is_posted else " Mend the file, or add --skip-bad-rows."
            raise InputError(f"{text}\nNothing was loaded.{advice}")
        self.skipped.append(text)
