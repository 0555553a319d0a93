"""Gathering what a load's files give, and putting it together once all are read."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePath

import polars as pl

from ..errors import InputError
from ..ontology.privacy import quoted
from ..ontology.tables import Cell
from . import oulad
from .archives import File
from .cells import parse
from .input import FileRead, Input
from .platforms.export import Export, as_tables
from .platforms.xapi_rows import StatementCollector, write_statements
from .reading import Reading
from .reports.people import match_people
from .sheets.answers import ANSWER_COLUMNS, extract_concepts, grade_responses, merge_skill_rows
from .sheets.headers import recognise, simplify
from .sheets.plain import plain_rows, split_concept_lists
from .sheets.rows import checked_rows
from .sheets.sheet import Sheet
from .sheets.states import apply_visibility, extract_roles
from .staff import stated_roles


class Intake:
    def __init__(self, reading: Reading) -> None:
        self.found = Input(reading)
        self.statement_collectors: list[StatementCollector] = []
        self._exports: list[Export] = []
        self._oulad_by_folder: dict[PurePath, dict[str, list[pl.DataFrame]]] = defaultdict(lambda: defaultdict(list))
        self._oulad_files: set[tuple[PurePath, str, str]] = set()
        self._used_columns: set[str] = set()
        self._skills: list[pl.DataFrame] = []
        self._responses: list[pl.DataFrame] = []
        self._answer_keys: list[pl.DataFrame] = []

    def digest(self, data: bytes) -> str:
        return self.found.reading.prefix + hashlib.sha256(data).hexdigest()[:16]

    def new_export(self, path: PurePath, format: str) -> Export:
        self._exports.append(Export(path, format, self.found))
        return self._exports[-1]

    def add_sheet(self, file: File, sheet: Sheet, digest: str) -> None:
        found, header, name = self.found, sheet.header, sheet.header.table.name
        if header.table.format == oulad.FORMAT:
            self._add_oulad_part(file, sheet, digest)
            return
        self.record_columns({column: sheet.heading(column) for column in header.positions})
        if omitted := {column for column, heading in found.reading.columns.items() if not heading}:
            self._used_columns |= omitted & recognise(header.names, name, {}).positions.keys()
        rows = plain_rows(sheet, checked_rows(sheet, found), found)
        if name == "responses":
            # EdNet has a file for each learner, under the learner's id.
            learner = parse(pl.Series([sheet.path.stem]), Cell.LEARNER, found.reading)
            self._responses.append(rows.with_columns(pl.col("learner").fill_null(pl.lit(learner).first())))
            return
        if name == "answers":
            if "concepts" in header.positions and not found.reading.is_posted:
                self._skills.append(rows.select("exercise", "concepts", "concept_title").unique(maintain_order=True))
                rows = merge_skill_rows(rows)
            rows = rows.select(ANSWER_COLUMNS)
        if "answer_key" in header.positions:
            self._answer_keys.append(rows.select("exercise", "answer_key"))
        if "visible" in header.positions:
            rows = apply_visibility(rows)
        if "role" in header.positions:
            found.tables.add("staff", extract_roles(rows))
        found.tables.add(name, rows.drop("answer_key", "visible", "role", strict=False))
        format = header.dataset.name if header.dataset else sheet.grid.format
        found.files.append(FileRead(str(sheet.path), format, name, len(rows)))

    def record_columns(self, headings: Mapping[str, str]) -> None:
        """Record which `--column` options agree with the `headings` from which a reader took each column."""
        requested = self.found.reading.columns
        self._used_columns |= {
            column
            for column in headings.keys() & requested
            if simplify(requested[column]) == simplify(headings[column])
        }

    def finished(self) -> Input:
        found, reading = self.found, self.found.reading
        for column, heading in reading.columns.items():
            if column not in self._used_columns:
                source = f" and the heading {quoted(heading)}" if heading else ""
                tables = ", ".join(sorted({f"{file.table} ({file.format})" for file in found.files}))
                raise InputError(
                    f"--column {column} has no effect: no plain table in these files has the column {column}{source}."
                    f"{f' Read as: {tables}.' if tables else ''} Nothing was loaded."
                )
        write_statements(self.statement_collectors, found)
        self.statement_collectors.clear()
        self._add_responses()
        found.files += [read for export in self._exports for read in export.counts()]
        found.skipped += [each for export in self._exports for each in export.omissions()]
        found.reports = [report for report in found.reports if match_people(report, found)]
        if not (reading.is_posted or any(file.rows for file in found.files)):
            raise InputError("\n".join(["There are no rows to load.", *found.skipped]))
        # Later rows win, and so the user's own tables come last.
        for parts in self._oulad_by_folder.values():
            found.tables = oulad.to_plain(parts) + found.tables
        if self._skills:
            found.tables = extract_concepts(pl.concat(self._skills)) + found.tables
        if list_count := split_concept_lists(found.tables, reading.prefix):
            found.notes.append(f"Cells of concepts that were split at ';', ',' or '~~': {list_count:,} distinct.")
        found.tables = as_tables(self._exports, reading) + found.tables
        found.tables.add("staff", stated_roles(reading))
        return found

    def _add_responses(self) -> None:
        if self._responses:
            responses = pl.concat(self._responses)
            answers = grade_responses(responses, self._answer_keys)
            self.found.tables.add("answers", answers)
            self.found.files.append(FileRead(f"{len(self._responses):,} KT1 files", "EdNet", "answers", len(answers)))
            if ungraded_count := len(responses) - len(answers):
                self.found.skipped.append(f"EdNet responses to questions with no answer key: {ungraded_count:,}")

    def _add_oulad_part(self, file: File, sheet: Sheet, digest: str) -> None:
        found, table, folder = self.found, sheet.header.table.name, file.path.parent
        if sheet.path == file.path:  # a workbook's sheets all have one digest
            if (folder, table, digest) in self._oulad_files:
                found.skipped.append(f"{file.path}: a copy of a file beside it")  # as a part, it would add up
                return
            self._oulad_files.add((folder, table, digest))
        rows = checked_rows(sheet, found)
        self._oulad_by_folder[folder][table].append(rows)
        found.files.append(FileRead(str(sheet.path), oulad.FORMAT, table, len(rows)))
