"""Finding a Moodle log's columns. A report's headings are translated, so each of its columns is told by its cells."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from statistics import mode

from ...errors import InputError
from ...ontology.tables import Cell, Table
from ..sheets.headers import DATE, Header, simplify
from ..sheets.sheet import TITLE_LINES, Grid, Sheet

FORMAT = "Moodle log"
LOG_REPORT = Table(
    "log",
    required={},
    optional={"time": Cell.DAY_FIRST_TIME}
    | dict.fromkeys(("context", "description", "user_name", "related_name", "time_text"), Cell.VERBATIM),
    format=FORMAT,
    personal=True,
)
LOG_TABLE = Table(
    "log table",
    required={"eventname": Cell.VERBATIM, "timecreated": Cell.TIME}
    | dict.fromkeys(("contextlevel", "contextinstanceid", "userid"), Cell.INTEGER),
    optional={"other": Cell.VERBATIM}
    | dict.fromkeys(("courseid", "relateduserid", "realuserid", "objectid", "anonymous"), Cell.INTEGER),
    format=FORMAT,
    personal=True,
)
YEAR_FIRST_HEADINGS = {"Ordua", "Laikas"}
"""Of the time, in the Basque and Lithuanian packs. Their yy/mm/dd looks exactly like the English dd/mm/yy."""
NAME_HEADINGS = {"userfullname": "user_name", "affecteduser": "related_name"}
SAMPLE = 1_000
DESCRIPTION = re.compile(r"(?i)\buser with (the )?id\W+(0?39;)?-?\d")
TIME = re.compile(
    r"\d.*\d\d.*[\sT,،日午前後]\d\d?[:.h时時시] ?\d\d|^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}$|^\d{5}[.,]\d+$|^1\d{9}$"
)
CLOCK = re.compile(r"^\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?$")
CONTEXT = r"^[^:：]{1,60}(?::\s|：)"  # noqa: RUF001
ORIGIN = re.compile("^(web|ws|cli|restore)$")
CONTENTS = {"description": DESCRIPTION, "time": TIME, "clock": CLOCK, "context": re.compile(CONTEXT)}


def find_log(grids: Sequence[Grid]) -> Sheet | None:
    """Find a log report or the log table, in the best of some ways to read one file."""
    return _find_log_table(grids) or _find_log_report(grids)


def _find_log_table(grids: Sequence[Grid]) -> Sheet | None:
    for grid in grids:
        for line_index, line in enumerate(islice(grid.top(), TITLE_LINES)):
            positions = {name: index for index, name in enumerate(map(simplify, line)) if name in LOG_TABLE.columns}
            if {"eventname", "contextinstanceid"} <= positions.keys():
                header = Header(LOG_TABLE, line, positions, file_is_named_so=False)
                if header.missing:
                    raise InputError(
                        f"{grid.path} is Moodle's log table without the column {', '.join(header.missing)}. "
                        f"Export it again with: {', '.join(LOG_TABLE.columns)}."
                    )
                return Sheet(grid, line_index, header)
    return None


def _find_log_report(grids: Sequence[Grid]) -> Sheet | None:
    grid, lines = max(((grid, list(islice(grid.top(), SAMPLE))) for grid in grids), key=lambda each: _width(each[1]))
    described = [line for line in lines if any(map(DESCRIPTION.search, line))]
    positions: dict[str, int] = {}
    for name, pattern in CONTENTS.items():
        if (at := _column(described, pattern, *positions.values())) is not None:
            positions[name] = at
    if "description" not in positions:
        if (_column(lines, ORIGIN) or 0) > 3 and _column(lines, TIME) == 0:
            raise InputError(
                f"{grid.path} looks like a Moodle log without its Description column, which alone has the ids of "
                "users and activities. Export it again, and keep that column."
            )
        return None
    if (clock := positions.pop("clock", None)) is not None and "time" in positions:
        positions |= {DATE: positions["time"], "time": clock}
    for number, line in enumerate(lines):
        if len(line) >= min(map(len, described)) and all(at < len(line) and line[at] for at in positions.values()):
            if not any(re.search(r"\d\d|id '", line[at]) for at in positions.values()):
                positions |= _find_name_columns(line, described, positions)
                if "time" in positions and line[positions["time"]] in YEAR_FIRST_HEADINGS:
                    positions["time_text"] = positions["time"]
                return Sheet(grid, number, Header(LOG_REPORT, line, positions, file_is_named_so=False))
            break
    raise InputError(f"{grid.path} looks like a Moodle log without its row of headings. Put that back on top.")


def _find_name_columns(headings: list[str], lines: list[list[str]], positions: dict[str, int]) -> dict[str, int]:
    """By their English headings, or else as the columns between the time and the context, where Moodle puts them."""
    named = {NAME_HEADINGS[name]: index for index, name in enumerate(map(simplify, headings)) if name in NAME_HEADINGS}
    if named or "context" not in positions:
        return {name: index for name, index in named.items() if index not in positions.values()}
    between = range(positions.get("time", -1) + 1, positions["context"])
    indices = [index for index in between if index not in positions.values()]
    if len(indices) == 2:
        return dict(zip(NAME_HEADINGS.values(), indices, strict=True))
    # Most rows have no affected user.
    if len(indices) == 1 and 4 * sum(line[indices[0] : indices[0] + 1] == ["-"] for line in lines) < len(lines):
        return {"user_name": indices[0]}
    return {}


def _width(lines: list[list[str]]) -> int:
    """That of most lines, or 0 if that is only because a wrong separator splits each time in two."""
    usual = mode([len(line) for line in lines if any(line)] or [0])
    first = next((line for line in lines if len(line) >= usual), [])
    return 0 if re.search(r"\d\d", "".join(first)) and usual < 3 else usual


def _column(lines: list[list[str]], pattern: re.Pattern[str], *taken: int) -> int | None:
    """The one in which most cells match, if a fair share of them do."""
    lines = [line for line in lines if any(line)]
    matches = Counter(
        at for line in lines for at, cell in enumerate(line) if at not in taken and pattern.search(cell[:300])
    )
    return next((at for at, count in matches.most_common(1) if 5 * count > len(lines)), None)
