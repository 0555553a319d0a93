"""What an export can be asked for. It imports nothing heavy, so that `--help` can list them."""

from collections.abc import Collection
from typing import Any, Literal, get_args

from ...errors import InputError

Part = Literal["tables", "graphml", "vectors"]
TableFormat = Literal["csv", "parquet"]


def check_among(given: Collection[str], choices: Any) -> None:
    for unknown in set(given) - set(known := get_args(choices)):
        raise InputError(f"{unknown!r} is none of: {', '.join(known)}.")
