"""Constraints and indexes, made from the ontology, and the removal of all that learngraph has made."""

from ..ontology import Label
from . import bookkeeping
from .database import Database, Transaction
from .library import query

PREFIX = "learngraph_"


def create_constraints(database: Database) -> None:
    is_constraint = dict(map(tuple, database.read(query("schema/indexes"))))
    names = {label: f"{PREFIX}{label}_id" for label in (*Label, *bookkeeping.LABELS)}
    if missing := {label: name for label, name in names.items() if not is_constraint.get(name)}:
        # A constraint that was cut short leaves its index behind, and that blocks the name.
        for name in is_constraint.keys() & missing.values():
            database.write(query("schema/drop_index"), name=name)

        def create_missing(transaction: Transaction) -> None:
            for label in missing:
                transaction.write(query("schema/constraint", label=label))

        database.run_transaction(create_missing)


def vector_index(label: Label, vectors: str) -> str:
    return f"{PREFIX}{label}_{vectors}"


def create_vector_index(database: Database, label: Label, vectors: str) -> None:
    name = vector_index(label, vectors)
    database.write(query("schema/vector_index", name=name, label=label, property=vectors))
    database.read(query("schema/await_index"), name=name)


def is_blank(database: Database) -> bool:
    """Whether replacing the whole database would lose nothing."""
    return database.read(query("bookkeeping/is_blank"))[0]["blank"] and all(
        index["name"].startswith(PREFIX) for index in database.read(query("schema/indexes"))
    )


def count_nodes(database: Database) -> dict[Label, int]:
    return {label: database.read(query("graph/count_nodes", label=label))[0]["nodes"] for label in Label}


def erase(database: Database) -> None:
    """Delete what learngraph has made, and nothing else."""
    with bookkeeping.sole_writer(database):
        if database.server:
            database.close()
            database.server.erase()
            return
        # Interrupted, this shows as an unfinished load: what is left never passes for a whole graph.
        bookkeeping.Load(["reset"], "learngraph db reset").begin(database)
        for label in ("_Model", "_Pulse", "_Voided", "_Forgotten", "_Excluded", "_Metadata", *Label, "_Load", "_Graph"):
            database.write(query("schema/delete_nodes", label=label))
    database.write(query("schema/delete_nodes", label="_Lock"))
    for name, is_constraint in database.read(query("schema/indexes")):
        if name.startswith(PREFIX):
            database.write(query("schema/drop_constraint" if is_constraint else "schema/drop_index"), name=name)
