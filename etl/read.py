"""Telling each file's format from its content, and reading all of them before anything is written."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath

from ..errors import InputError
from ..progress import step
from .archives import ZIP, File
from .encoding import as_utf8
from .files import Package, find_files
from .input import Input
from .intake import Intake
from .platforms import cartridge, gift, moodle_backup, moodle_xml, xapi
from .reading import Reading
from .sheets.delimited import HEAD_BYTES, text_grids
from .sheets.frames import OLD_EXCEL, PARQUET, parquet_grid, workbook_grids
from .sheets.json_rows import FLAT_START, parse_json_grid
from .sheets.sheet import Grid
from .tabular import read_table
from .unsupported import UnsupportedFileError, reject_by_content

PACKAGES = {reader.MANIFEST: reader for reader in (moodle_backup, cartridge)}
DOCUMENTS = xapi, moodle_xml
TEXT_SUFFIXES = "", ".csv", ".tsv", ".tab", ".txt", ".dat", ".log", ".json", ".jsonl", ".ndjson", ".xml", gift.SUFFIX
"""In a folder, any other file is read only if it is an archive, a workbook or Parquet."""
RECBOLE_SUFFIXES = ".inter", ".item", ".user", ".kg", ".link"
XML_OR_JSON = re.compile(r'\s*(<[?!\w]|[\[{]\s*["{\[\]}])')
STATEMENT_KEY = re.compile(r'\\?"(?:(?:actor|verb)\\?"\s*:\s*\{|statements"\s*:)')
NOT_A_TABLE = "no row names the columns of a table, such as learner,resource,time (name yours with --column)"
NOT_OURS = "not a kind of file that learngraph reads"


def read_input(paths: Iterable[Path], reading: Reading) -> Input:
    intake = Intake(reading)
    with step("Reading files"):
        for each in (each for path in dict.fromkeys(paths) for each in find_files(path, PACKAGES)):
            if isinstance(each, Package):
                _read_package(each, intake)
            else:
                read_file(each, intake)
        return intake.finished()


def _read_package(package: Package, intake: Intake) -> None:
    reader = PACKAGES[package.manifest]
    reader.read(package, intake.new_export(package.path, reader.FORMAT))
    intake.found.digests.add(intake.digest(package.files[package.manifest].read()))


def read_file(file: File, intake: Intake) -> None:
    """A folder may hold other things, but a file that was named has to give something."""
    try:
        _dispatch_file(file, intake)
    except UnsupportedFileError as error:
        if file.named:
            raise InputError(
                f"{file.path}: {error}\nThe formats that learngraph reads are in docs/platforms.md."
            ) from None
        intake.found.skipped.append(f"{file.path}: {error}")


def _dispatch_file(file: File, intake: Intake) -> None:
    head, suffix = file.head(HEAD_BYTES), file.path.suffix.lower()
    if suffix != gift.SUFFIX:
        reject_by_content(head)
    if head.startswith(PARQUET):
        data = file.read()
        _read_grids(file, [parquet_grid(file.path, data)], intake.digest(data), intake)
    elif head.startswith(ZIP + b"\3") or (head.startswith(OLD_EXCEL) and (file.named or suffix.startswith(".xl"))):
        data = file.read()
        _read_grids(file, list(workbook_grids(file.path, data)), intake.digest(data), intake)
    elif file.named or suffix in (*TEXT_SUFFIXES, *RECBOLE_SUFFIXES, ".xls"):  # platforms save text under that name too
        _read_text(file, intake)
    else:
        raise UnsupportedFileError(NOT_OURS)


def _read_grids(file: File, grids: Sequence[Grid], digest: str, intake: Intake) -> None:
    """Each is a table of its own."""
    causes: dict[PurePath, str] = {}
    for grid in grids:
        try:
            if not read_table(file, [grid], digest, intake, is_whole_file=len(grids) == 1):
                causes[grid.path] = NOT_A_TABLE
        except UnsupportedFileError as error:
            causes[grid.path] = str(error)
    if len(causes) == len(grids):
        raise UnsupportedFileError("; ".join(dict.fromkeys(causes.values())) or NOT_OURS)
    intake.found.skipped += [f"{path}: {cause}" for path, cause in causes.items()]
    intake.found.digests.add(digest)


def _read_text(file: File, intake: Intake) -> None:
    found = intake.found
    text, guess = as_utf8(file.path, file.read(), found.reading.encoding)
    digest = intake.digest(text)
    _dispatch_text(file, text, digest, intake)
    found.digests.add(digest)
    if guess:
        found.notes.append(f"{file.path} is not UTF-8, and was read as {guess}. If that is wrong, use --encoding.")


def _dispatch_text(file: File, text: bytes, digest: str, intake: Intake) -> None:
    """Read the text in the first format that fits."""
    head = text[:HEAD_BYTES].decode(errors="ignore")
    if not head.strip():
        raise UnsupportedFileError("empty, or not text in a known encoding (see --encoding)")
    has_json_rows = FLAT_START.match(head) and not STATEMENT_KEY.search(head)
    reader = None if has_json_rows else next((reader for reader in DOCUMENTS if reader.recognises(head)), None)
    if not reader and file.path.suffix.lower() != gift.SUFFIX:
        # GIFT has no signature, and a table may well hold what looks like it, so it is the last resort.
        may_be_gift = gift.recognises(head) and not file.path.suffix.lower().endswith(("json", "jsonl"))
        if XML_OR_JSON.match(head) and not may_be_gift:
            if not (has_json_rows and (grid := parse_json_grid(file.path, text))):
                raise UnsupportedFileError("neither xAPI statements nor Moodle XML nor a JSON list of rows")
            grids = [grid]
        else:
            grids = text_grids(file.path, text)
        if read_table(file, grids, digest, intake, only_if_sure=may_be_gift):
            return
        if not may_be_gift:
            raise UnsupportedFileError(NOT_A_TABLE)
    reader = reader or gift
    export = intake.new_export(file.path, reader.FORMAT)
    if reader is xapi:
        intake.statement_collectors.append(xapi.read(text, export))
    else:
        reader.read(text, export)
