"""Rewriting a load's rows where they depend on what is stored: on earlier ids, clocks, questions and tombstones."""

from ..cypher.database import Database
from ..cypher.keys import KeyRing
from .accounts import resolve_accounts
from .addresses import protect_addresses
from .backup_deletions import hide_missing_items
from .catalogue_guard import drop_unconfirmed_events, protect_catalogue
from .forgotten import leave_out_the_forgotten
from .impersonations import continue_impersonations
from .input import Input
from .log_clocks import align_log_clocks
from .metadata import import_personal_entries
from .question_identity import merge_duplicate_questions
from .reports.reconcile import reconcile_reports
from .terms import note_terms


def reconcile_input(load_input: Input, connection: Database, is_empty: bool) -> dict[str, str]:
    """Update `load_input` in place, and return the stored metadata. With `is_empty`, the database is not read."""
    database = None if is_empty else connection
    align_log_clocks(load_input, database)  # first, as it finds each log's frame by its rows
    drop_unconfirmed_events(load_input, database)
    resolve_accounts(load_input, database)
    keys = KeyRing(connection, is_empty, load_input.metadata)
    protect_addresses(load_input, keys)
    import_personal_entries(load_input, keys.stored_metadata)
    continue_impersonations(load_input, keys)
    if database:
        leave_out_the_forgotten(load_input, database, keys)
    merge_duplicate_questions(load_input, database)
    hide_missing_items(load_input, database)
    reconcile_reports(load_input, database)
    protect_catalogue(load_input, database)
    note_terms(load_input, database)
    return keys.stored_metadata
