"""Telling whether rows and columns are one of the known tables, a Moodle log or report, or none of these."""

import re
from collections.abc import Mapping, Sequence

from ..errors import InputError
from .archives import File
from .intake import Intake
from .platforms import moodle_log
from .platforms.moodle_columns import find_log
from .reports.layouts import parse_report
from .sheets.headers import Header, simplify
from .sheets.rows import checked_rows
from .sheets.sheet import TITLE_LINES, Grid, Sheet, find_sheet
from .unsupported import reject_by_header

ACTIVITY_TABLES = "events", "answers", "responses", "studentVle"
"""A header that fits one of these is believed, even above rows that read like a log's."""
LOG_TABLE_HEADINGS = {"learner": "userid", "resource": "contextinstanceid", "course": "courseid", "time": "timecreated"}
DATA_CELL = re.compile(r"\w@\w+\.\w|^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|^\d+[.,]\d+$")
"""An e-mail address, a date or a decimal number, which no heading is."""


def read_table(
    file: File,
    grids: Sequence[Grid],
    digest: str,
    intake: Intake,
    *,
    is_whole_file: bool = True,
    only_if_sure: bool = False,
) -> bool:
    """Whether the best of some ways to read it gave a table. What is nearly one is an error."""
    stems = [grids[0].path.stem, file.path.stem] if is_whole_file else [grids[0].path.stem]
    sheet = _best_sheet(grids, stems, intake.found.reading.columns)
    is_activity = sheet and sheet.header.fits and sheet.header.table.name in ACTIVITY_TABLES
    # Moodle's log table has columns that pass for an events table's, above all with --column.
    is_log_table = sheet and set(map(simplify, sheet.header.names)) >= {"eventname", "contextinstanceid"}
    if (is_log_table or not is_activity) and (log := find_log(grids)):
        moodle_log.read(checked_rows(log, intake.found), intake.new_export(log.path, moodle_log.FORMAT))
        intake.record_columns(LOG_TABLE_HEADINGS if is_log_table else {})
        return True
    if not (is_activity or (sheet and _is_declared(sheet.header))):
        line_count = sheet.header_line + 1 if sheet and sheet.header.is_sure else TITLE_LINES
        if report := parse_report(grids, line_count, file.named, intake.found):
            intake.found.reports.append(report)
            return True
        reject_by_header(grids)
    if not sheet or (len(sheet.header.positions) < 2 and (only_if_sure or _is_data_row(sheet))):
        return False
    if sheet.header.fits:
        intake.add_sheet(file, sheet, digest)
        return True
    if sheet.header.file_is_named_so or len(sheet.header.positions) > 1:
        raise InputError(f"{sheet.path}, {sheet.header_place}: {sheet.header.complaint}")
    return False


def _is_declared(header: Header) -> bool:
    """Whether the user said which table it is, by the file's name or by `--column`."""
    return header.fits and not header.dataset and (header.file_is_named_so or header.is_selected)


def _is_data_row(sheet: Sheet) -> bool:
    return any(map(DATA_CELL.search, sheet.header.names))


def _best_sheet(grids: Sequence[Grid], stems: Sequence[str], headings: Mapping[str, str]) -> Sheet | None:
    """Any of the `stems` may name the table, with a number or a date after it."""
    sheets = [find_sheet(grids, re.sub(r"[\W\d_]+$", "", stem), headings) for stem in dict.fromkeys(stems)]
    return max(filter(None, sheets), key=lambda sheet: sheet.header.file_is_named_so, default=None)
