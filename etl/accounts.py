"""An xAPI account is its home page and its name. For each prefix, the first home page's names are the learner ids."""

import hashlib
import json
import re
from collections.abc import Mapping

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..cypher.metadata import read_metadata
from ..cypher.migrations.xapi import LEGACY_HOSTS_KEY
from ..ontology.activities import extract_host
from ..ontology.privacy import is_address
from ..ontology.tables import Cell
from .cells import parse
from .input import Input
from .platforms.xapi_account import Account
from .reading import Reading

HOME_PAGE_KEY = "xapi_home_page:"
_SUFFIX = re.compile(r"~(?:[\w-]+\.[\w.:/-]+|[0-9a-f]{16})$")


def format_account_id(name: str, home_page: str, first_home_page: str | None) -> str:
    """Return `name` for the first home page, and `name~home_page` for any other.

    The mapping is injective: a suffix holds no `~`, and a name that already ends like one always gets another.
    """
    return name if home_page == first_home_page and not _SUFFIX.search(name) else name + _format_suffix(home_page)


def resolve_accounts(load_input: Input, database: Database | None) -> None:
    """Correct the learner ids, for which the reader assumed that the load's first home page is the graph's."""
    if not load_input.accounts:
        return
    key = HOME_PAGE_KEY + load_input.reading.prefix
    metadata = read_metadata(database) if database else {}
    # Stored as it appears in ids, which hides an IP address.
    if key in metadata:
        first = next((each for each in load_input.accounts if _format_suffix(each) == metadata[key]), None)
    elif first := _choose_first(load_input, database, json.loads(metadata.get(LEGACY_HOSTS_KEY, "[]"))):
        load_input.metadata[key] = _format_suffix(first)
    if first != (assumed := next(iter(load_input.accounts))):
        _rename_learners(load_input, assumed, first)
    for home_page, accounts in load_input.accounts.items():
        if home_page != first:
            suffix = _format_suffix(home_page)
            load_input.notes.append(
                f"xAPI accounts of another home page than the first are other people, with ids of the form "
                f"NAME{suffix}: {len({name for name, _ in accounts}):,}."
            )


def list_learner_ids(accounts: list[Account], reading: Reading, metadata: Mapping[str, str]) -> list[str | None]:
    """Return the unkeyed learner id of each of `accounts`, or None if its name is not a valid id."""
    first_suffix = metadata.get(HOME_PAGE_KEY + reading.prefix)
    names: list[str | None] = []
    for account in accounts:
        name, home_page = account.name, account.home_page
        first = home_page if home_page and _format_suffix(home_page) == first_suffix else None
        names.append((format_account_id(name, home_page, first) if home_page else name).strip())
    return _parse_ids(names, Cell.LEARNER, reading).to_list()


def _format_suffix(home_page: str) -> str:
    if len(home_page) <= 100 and _SUFFIX.fullmatch(f"~{home_page}") and not is_address(home_page):
        return f"~{home_page}"
    return "~" + hashlib.sha256(home_page.encode()).hexdigest()[:16]


def _choose_first(load_input: Input, database: Database | None, legacy_hosts: list[str]) -> str | None:
    """Return the home page with the most names among the stored learners, or else the first that was read.

    A graph that was migrated, or loaded from exported tables, has accounts but no record of their home page. A home
    page is not its first if it has suffixed ids there, or if it hosts activities and hosted none of `legacy_hosts`.
    """
    if not database:
        return next(iter(load_input.accounts))
    hosts = {extract_host(url) for url in load_input.tables["resources"]["url"].drop_nulls().unique()}
    new_hosts = hosts.difference(legacy_hosts) if legacy_hosts else set()
    known_counts = {}
    for home_page, accounts in load_input.accounts.items():
        ids = _parse_ids([name for name, _ in accounts], Cell.LEARNER, load_input.reading).drop_nulls().to_list()
        [(known_count, has_suffixed_ids)] = database.read(
            query("activity/accounts"), ids=ids, prefix=load_input.reading.prefix, suffix=_format_suffix(home_page)
        )
        if not has_suffixed_ids and extract_host(f"https://{home_page}") not in new_hosts:
            known_counts[home_page] = known_count
    return max(known_counts, key=known_counts.__getitem__, default=None)


def _rename_learners(load_input: Input, assumed: str, first: str | None) -> None:
    """Only in the courses where the statements have each account: elsewhere in the load, an id is another person's."""
    rows = [
        (format_account_id(name, home_page, assumed), course, format_account_id(name, home_page, first))
        for home_page, accounts in load_input.accounts.items()
        for name, course in accounts
    ]
    columns = {"learner": Cell.LEARNER, "course": Cell.ID, "renamed": Cell.LEARNER}
    renames = pl.DataFrame(
        _parse_ids(list(values), kind, load_input.reading).alias(name)
        for values, (name, kind) in zip(zip(*rows, strict=True), columns.items(), strict=True)
    ).unique(["learner", "course"])

    def rename(frame: pl.DataFrame) -> pl.DataFrame:
        joined = frame.join(renames, on=["learner", "course"], how="left", nulls_equal=True, maintain_order="left")
        return joined.with_columns(learner=pl.coalesce("renamed", "learner")).drop("renamed")

    for table in "events", "answers", "enrolments", "staff":
        load_input.tables.files[table] = list(map(rename, load_input.tables.files[table]))


def _parse_ids(values: list[str | None], kind: Cell, reading: Reading) -> pl.Series:
    return parse(pl.Series(values, dtype=pl.String), kind, reading)
