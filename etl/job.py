"""The load: read and check everything, work out what is new, then write it."""

import os
import shlex
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..cypher import schema
from ..cypher.bookkeeping import Load, State, read_state, sole_writer
from ..cypher.database import Database, Transaction
from ..cypher.embedded.importer import import_graph
from ..cypher.library import query
from ..cypher.metadata import list_prefixes, write_metadata
from ..cypher.push import delete_graph, push_graph
from ..errors import InputError
from ..ontology import Label
from ..ontology.tables import STAND_IN_COURSE
from ..progress import step
from . import oulad
from .build import build_graph
from .changes import Changes, compare
from .clashes import assign_courses_by_learner, resolve_clashes
from .exclusions import write_excluded_nodes
from .forgotten import sanitize_command
from .input import Input
from .known import pull_known
from .metadata import collect_new_metadata
from .read import read_input
from .reading import Reading
from .reconcile import reconcile_input
from .report import LoadReport, report
from .staff import assign_stored_courses, stated_roles


def check(database: Database, paths: Sequence[Path], reading: Reading) -> LoadReport:
    """What `load` would report. Nothing is written, and no database is made."""
    given = _read(paths, reading)
    is_new = database.is_unmade
    return plan(given, database, is_new, not is_new and bool(read_state(database).unfinished))[1]


def load(database: Database, paths: Sequence[Path], reading: Reading) -> LoadReport:
    """Load files, folders and archives into the graph. With none, change the stated roles, or else load OULAD."""
    given = _read(paths, reading)
    with sole_writer(database):
        server, is_new = database.server, database.is_unmade
        state = State() if is_new else read_state(database)
        bulk = is_new or (server is not None and schema.is_blank(database))
        if server and not bulk:
            schema.create_constraints(database)  # an import may have been cut short just before them

        changes, outcome = plan(given, database, bulk, bool(state.unfinished))
        command = shlex.join(["learngraph", "etl", *given.reading.as_options(), *map(os.path.abspath, paths)])
        record = Load(sorted(given.digests), sanitize_command(command, given, database, bulk), outcome.summary)
        options = given.reading
        del given  # the importer needs the memory

        if server and bulk:
            database.close()
            import_graph(server, changes.added, record)
            server.start()
            _index(database)
        elif changes or state.unfinished:
            _index(database)
            record.begin(database)
            _write(database, changes)
        else:
            return outcome

        def finish_load(transaction: Transaction) -> None:
            settle(transaction, changes, options)
            record.finish(transaction)

        database.run_transaction(finish_load)
    return outcome


def _read(paths: Sequence[Path], reading: Reading) -> Input:
    reading = replace(reading, prefix=unicodedata.normalize("NFC", reading.prefix))
    if not paths and (reading.staff or reading.learners) and not reading.columns:
        roles = Input(reading, digests={"roles"})
        roles.tables.add("staff", stated_roles(reading))
        return roles
    if not paths and (reading.course or reading.columns):
        raise InputError("Name the files that the options are for, as in: learngraph etl events.csv --course PY101")
    return read_input(paths or [oulad.fetch()], reading)


def plan(given: Input, connection: Database, is_empty: bool, was_unfinished: bool) -> tuple[Changes, LoadReport]:
    """With `is_empty`, the database is not read, as it may not exist yet."""
    prefix, database = given.reading.prefix, None if is_empty else connection
    stored_metadata = reconcile_input(given, connection, is_empty)
    with step("Building the graph"):
        metadata = stored_metadata | collect_new_metadata(given, stored_metadata)
        assign_stored_courses(given, database)
        if database:
            assign_courses_by_learner(given, metadata, database)
        known = pull_known(database, given.tables, prefix, list_prefixes(metadata))
        known.drop_items(given.obsolete)
        resolve_clashes(given, metadata, known.catalogue, known.runs)
        graph, exclusion = build_graph(given, known)
    with step("Finding what is new"):
        changes = compare(graph, database, known, given.superseded, stored_metadata)
        changes.metadata = collect_new_metadata(given, stored_metadata) | changes.metadata
        changes.excluded = exclusion.nodes
        if database:
            changes.remove(known.derived, but=graph)
            changes.remove(given.obsolete, but=graph)
            changes.remove(exclusion.obsolete, but=graph)
    return changes, report(given, graph, exclusion, changes, was_unfinished)


def _index(database: Database) -> None:
    with step("Indexing"):
        schema.create_constraints(database)


def _write(database: Database, changes: Changes) -> None:
    with step("Writing", len(changes.added) + len(changes.updated)) as advance:
        push_graph(database, changes.added, advance, is_new=True)
        push_graph(database, changes.updated, advance)


def settle(transaction: Transaction, changes: Changes, reading: Reading) -> None:
    """Removals come last, and all at once: until then, a second try can still see what the first was moving."""
    delete_graph(transaction, changes.removed)
    if changes.removed:
        transaction.write(query("load/clear_stand_in"), course=reading.prefix + STAND_IN_COURSE)
    if Label.LEARNER in changes.removed.nodes:
        transaction.write(query("remove/leftovers"), presentations=[])
    write_excluded_nodes(transaction, changes.excluded)
    write_metadata(transaction, changes.metadata)
    if changes.voided:
        transaction.write(query("load/void"), ids=changes.voided)
