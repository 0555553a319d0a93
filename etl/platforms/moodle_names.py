"""The name columns of a Moodle log report. They alone show "log in as", and are never stored."""

import re
from collections import defaultdict

import polars as pl

LOGIN_AS_CONNECTOR = re.compile(
    r" (?:as|als|som|como|come|com a|kaip|jako|ca și|en tant que|sebagai|ως|как|под именем|від імені|بصفة|بطور) "
    r"|作为|作為|代替ログイン|를 (?=.*로$)| (?=.* gisa$)"
)
"""What language packs put between the two names. Another pack's is recognized by the user's own name in the cell."""


def mark_impersonations(rows: pl.DataFrame, identities: dict[str, set[str]]) -> pl.DataFrame:
    """Add `is_impersonated`, and put each user's own name into `identities`."""
    actors = rows.select("user", "user_name", "is_actor").drop_nulls().unique()
    affected = rows.filter("is_actor").select("related_user", "related_name").drop_nulls().unique()
    names: dict[str, set[str]] = defaultdict(set)
    for user, name in (*actors.filter("is_actor").drop("is_actor").rows(), *affected.rows()):
        if name != "-" and user[0] not in "-0":
            names[user].add(_normalize_name(name))
    own_names = {user: min(cells, key=lambda cell: (len(cell), cell)) for user, cells in names.items()}
    known_names = set(own_names.values())

    def is_impersonation(user: str, cell: str) -> bool:
        return _names_two_people(_normalize_name(cell), own_names.get(user), known_names)

    for user, name in own_names.items():
        if not is_impersonation(user, name):
            identities[name.casefold()].add(user)
    cells = actors.select("user", "user_name").unique()
    flags = pl.Series([is_impersonation(user, cell) for user, cell in cells.rows()], dtype=pl.Boolean)
    rows = rows.join(cells.with_columns(is_impersonated=flags), on=cells.columns, how="left", maintain_order="left")
    return rows.with_columns(pl.col("is_impersonated").fill_null(False))


def _normalize_name(name: str) -> str:
    return " ".join(name.split())


def _names_two_people(cell: str, own_name: str | None, known_names: set[str]) -> bool:
    if own_name and own_name != cell and own_name in cell:
        remainder = cell.replace(own_name, " ", 1)
        return len(remainder.split()) > 1 or not remainder.isascii() or bool(LOGIN_AS_CONNECTOR.search(cell))
    # The log may have no other row of the user. A connector can also be part of one name, such as a middle name.
    parts = LOGIN_AS_CONNECTOR.split(cell, maxsplit=1)
    if len(parts) < 2:
        return False
    is_cjk = not cell.isascii() and " " not in cell
    return is_cjk or parts[0] in known_names or all(" " in part.strip() for part in parts)
