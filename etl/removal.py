"""Taking a course out of the graph."""

import shlex

from ..cypher.bookkeeping import Load, read_state, sole_writer
from ..cypher.database import Database, Transaction
from ..cypher.keys import KeyRing
from ..cypher.library import query
from ..errors import NotFoundError
from ..progress import step

NODES_AT_ONCE = 100
"""A resource can have thousands of edges."""


def find_parts(database: Database, course: str) -> dict[str, list[str]]:
    """The ids of all that would go, by label, in an order that lets a second try find the rest. The course is last."""
    read_state(database).require_data()
    for record in database.read(query("remove/course"), course=KeyRing(database).to_stored_id(course)):
        return {label: ids for label, ids in record.items() if ids}
    raise NotFoundError(f"There is no course {course!r}. `learngraph status` lists them.")


def remove_course(database: Database, course: str) -> dict[str, int]:
    """Returns how many nodes of each label went."""
    with sole_writer(database):
        parts = find_parts(database, course)
        [course] = parts["Course"]
        # Interrupted, this shows as an unfinished load.
        record = Load([f"remove {course}"], shlex.join(["learngraph", "remove", course]), "removed 1 Course")
        record.begin(database)
        with step(f"Removing {course}", sum(map(len, parts.values()))) as advance:
            for label, ids in list(parts.items())[:-1]:
                for some in (ids[start : start + NODES_AT_ONCE] for start in range(0, len(ids), NODES_AT_ONCE)):
                    database.write(query("graph/delete_nodes", label=label), ids=some)
                    advance(len(some))
        database.write(query("remove/leftovers"), presentations=parts.get("Presentation", []))

        def delete_course(transaction: Transaction) -> None:
            transaction.write(query("remove/bookkeeping"), course=course)
            transaction.write(query("graph/delete_nodes", label="Course"), ids=[course])
            record.finish(transaction)

        database.run_transaction(delete_course)
    return {label: len(ids) for label, ids in parts.items()}
