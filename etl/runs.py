"""The presentations of each course, and which of them a row means."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import chain, count

import polars as pl

from ..errors import InputError
from ..ontology.graph import ID, latest, pair_frame
from ..ontology.tables import TABLES, Tables
from .versions import order_versions

PLACE = ["course", "presentation"]


def run_id(course: str, presentation: str) -> str:
    """Courses share names such as `2024-spring`, so an id starts with its course's, unless it does already."""
    return presentation if re.match(rf"{re.escape(course)}($|[-_/:. ])", presentation) else f"{course}/{presentation}"


class Runs:
    def __init__(self, tables: Tables, stored_courses: Mapping[str, str] = {}) -> None:
        """`stored_courses` has the course of each stored presentation id, which no other course can take."""
        self._owners = dict(stored_courses)
        self.course_of: dict[str, str] = {}
        self._of_course: dict[str, list[str]] = defaultdict(list)
        self._ids: dict[tuple[str | None, str], str] = {}
        placed = (
            tables[name].select(PLACE).unique() for name, table in TABLES.items() if "presentation" in table.columns
        )
        named = pl.concat(placed).drop_nulls("presentation").unique().sort(PLACE, nulls_last=True)
        for course, presentation in named.iter_rows():
            self._ids[course, presentation] = self._add(course, presentation) if course else self._find(presentation)
        self.named = list(self.course_of)
        dates = self.identify(tables["presentations"]).select("presentation", "starts", "ends", "as_of")
        self.dates = latest(order_versions(dates, "presentation"), "presentation")

    def of(self, course: str) -> list[str]:
        """A course that names no presentation is self-paced, and has one under its own id."""
        return self._of_course[course] or [self._add(course, course)]

    def identify(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Replace each presentation as it was written with its id, and fill in its course."""
        ids = pl.DataFrame(
            [(*written, run, self.course_of[run]) for written, run in self._ids.items()],
            dict.fromkeys((*PLACE, "run", "its_course"), ID),
            orient="row",
        )
        rows = rows.join(ids, on=PLACE, how="left", nulls_equal=True, maintain_order="left")
        return rows.with_columns(presentation="run", course=pl.coalesce("its_course", "course")).drop(
            "run", "its_course"
        )

    def frame(self) -> pl.DataFrame:
        """Each presentation with its course, `starts` and `ends`."""
        runs = pair_frame(self.course_of.items(), ("presentation", "course"))
        return runs.join(self.dates.drop("as_of"), on="presentation", how="left", maintain_order="left")

    def _add(self, course: str, presentation: str) -> str:
        """Return the presentation's id, which has a number after it if another course has the default id."""
        default = run_id(course, presentation)
        candidates = chain([default], (f"{default}#{number}" for number in count(2)))
        run = f"{default}#2" if self._owners.get(f"{default}#2") == course else None
        run = run or next(id for id in candidates if self._owners.setdefault(id, course) == course)
        self.course_of[run] = course
        if run not in self._of_course[course]:
            self._of_course[course].append(run)
        return run

    def _find(self, presentation: str) -> str:
        matches = [run for run, course in self.course_of.items() if run == run_id(course, presentation)]
        if len(matches) != 1:
            whose = "several courses have one" if matches else "no course has one"
            raise InputError(
                f"A row names the presentation {presentation!r} and no course, and {whose} of that name. "
                "Add a course column."
            )
        return matches[0]
