"""Format 1 to 2: roles get their precedence, voids their source, and registrations that collided their own nodes."""

import re
import shlex
from collections import defaultdict

from ...ontology.compound_ids import escape_id
from ...ontology.schema import PREFIX_KEY
from ..database import Database, Transaction
from ..library import query
from ..metadata import read_metadata, write_metadata

LEGACY_REASON = "left out before the upgrade, so their activity until then is only in your files"
STAFF_TABLE_PATH = re.compile(r"(?i)[/\\]staff\.[\w.]+$")


def migrate(database: Database) -> None:
    """The options and paths of earlier loads are read from `_Load.command`."""
    prefixes, stated_staff, staff_table_prefixes = set(), set(), set()
    for record in database.read(query("status/loads")):
        arguments = shlex.split(record["command"])
        options = _parse_options(arguments)
        prefix = "".join(options["--prefix"])
        prefixes.add(prefix)
        stated_staff.update(prefix + person for person in options["--staff"])
        if any(map(STAFF_TABLE_PATH.search, arguments)):
            staff_table_prefixes.add(prefix)

    # Format 1 kept no origin. It inferred staff only from Moodle's files, whose user ids are numbers.
    moodle_prefixes = sorted((prefixes | {""}) - staff_table_prefixes)
    database.write(
        query("migrations/rank_roles"), stated=sorted(stated_staff), prefixes=moodle_prefixes, reason=LEGACY_REASON
    )

    # The metadata entry marks a prefix as done, and the two are written together.
    metadata = read_metadata(database)
    new_prefixes = sorted(prefix for prefix in prefixes if prefix and PREFIX_KEY + prefix not in metadata)

    def scope_voids(transaction: Transaction) -> None:
        transaction.write(query("migrations/scope_voids"), prefixes=new_prefixes)
        write_metadata(transaction, {PREFIX_KEY + prefix: "" for prefix in new_prefixes})

    database.run_transaction(scope_voids)

    pairs = database.read(query("migrations/collided_registrations"))
    rows = [dict(pair) | {"id": escape_id(pair["presentation"], pair["learner"])} for pair in pairs]
    database.write(query("migrations/split_registrations"), rows=rows)


def _parse_options(arguments: list[str]) -> dict[str, list[str]]:
    options = defaultdict(list)
    for name, _, value in (argument.partition("=") for argument in arguments):
        options[name].append(value)
    return options
