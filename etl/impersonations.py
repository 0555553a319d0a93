"""Carrying xAPI "log in as" sessions over to later loads and posts, in one metadata entry for each pair of users."""

import json
from collections import defaultdict

import polars as pl

from ..cypher.keys import KeyRing
from ..cypher.metadata import PersonalKey, parse_personal_keys
from ..ontology.graph import ID
from ..ontology.privacy import pseudonymize_addresses
from .accounts import list_learner_ids
from .input import Input
from .platforms.xapi_sessions import IMPERSONATED_CAUSE, Session, Timeline

KIND = "impersonation"


def continue_impersonations(load_input: Input, keys: KeyRing) -> None:
    """Extend each session by the load's statements, record it, and remove the events and answers that it includes."""
    metadata = keys.stored_metadata | load_input.metadata
    sessions: dict[PersonalKey, dict[int, Session]] = defaultdict(dict)
    for name, key in parse_personal_keys(metadata if load_input.timelines else ()).items():
        if key.kind == KIND:
            sessions[key] = {fields[0]: Session(*fields) for fields in json.loads(metadata[name])}
    if not (sessions or load_input.impersonations):
        return

    accounts, reading = list(load_input.timelines), load_input.reading
    ids = {
        account: keys.encrypt_pseudonyms(pseudonymize_addresses(id, [reading.prefix]))
        for account, id in zip(accounts, list_learner_ids(accounts, reading, metadata), strict=True)
        if id
    }
    timelines: dict[str, Timeline] = defaultdict(list)
    for account, id in ids.items():
        timelines[id] += load_input.timelines[account]
    for account, real_user, start in load_input.impersonations:
        if account in ids and real_user in ids:
            sessions[PersonalKey(KIND, (ids[account], ids[real_user]))].setdefault(start, Session(start, start))

    impersonated: list[tuple[str, int]] = []
    for key, by_start in sessions.items():
        learner, real_user = key.people
        extended = [by_start[start].extend(timelines[learner], timelines[real_user]) for start in sorted(by_start)]
        load_input.metadata[key.encode()] = json.dumps(extended)
        impersonated += [(learner, time) for time, _ in timelines[learner] for each in extended if each.includes(time)]
    if impersonated:
        _remove_rows(load_input, pl.DataFrame(impersonated, {"learner": ID, "time": pl.Int64}, orient="row"))


def _remove_rows(load_input: Input, impersonated: pl.DataFrame) -> None:
    files, removed_count = load_input.tables.files, 0
    for name in "events", "answers":
        kept = [
            rows.join(impersonated, on=["learner", "time"], how="anti", maintain_order="left") for rows in files[name]
        ]
        removed_count += sum(map(len, files[name])) - sum(map(len, kept))
        files[name] = [rows for rows in kept if len(rows)]
    if removed_count:
        load_input.skipped.append(f"{IMPERSONATED_CAUSE}: {removed_count:,}")
