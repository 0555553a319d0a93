"""Searching a vector index in the syntax that the server prefers.

The query files call `db.index.vector.queryNodes`, which every supported server has. From Neo4j 2026.01 that procedure
is deprecated, and the call is rewritten as Cypher 25's `SEARCH`.
"""

import re
from collections.abc import Mapping
from typing import Any

PROCEDURE = "db.index.vector.queryNodes"
FIRST_YEAR_WITH_SEARCH = 2026
CALL = re.compile(
    rf"CALL {PROCEDURE}\((?:\$(?P<parameter>\w+)|'(?P<index>\w+)'), (?P<limit>[^,]+), (?P<vector>[^)]+)\) "
    r"YIELD (?:node AS )?(?P<node>\w+)(?P<score>, score)?"
)


def has_search_clause(server_agent: str) -> bool:
    """Return whether a server that calls itself `server_agent`, such as "Neo4j/2026.08.1", has `SEARCH`."""
    version = re.match(r"Neo4j/(\d+)", server_agent)
    return version is not None and int(version[1]) >= FIRST_YEAR_WITH_SEARCH


def rewrite_as_search(text: str, parameters: Mapping[str, Any]) -> str:
    """Return `text` with `SEARCH` for each call. An index named in `parameters` is inlined, as `SEARCH` requires."""

    def build_clause(call: re.Match[str]) -> str:
        node, index = call["node"], call["index"] or parameters[call["parameter"]]
        search = f"SEARCH {node} IN (VECTOR INDEX `{index}` FOR {call['vector']} LIMIT {call['limit']})"
        return f"MATCH ({node}) {search}{' SCORE AS score' if call['score'] else ''} WITH *"

    return f"CYPHER 25\n{CALL.sub(build_clause, text)}"
