"""How the user wants files read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

from ..errors import InputError
from ..ontology.privacy import disguised, quoted
from ..ontology.tables import TABLES
from .times import DateOrder, is_timezone


@dataclass(frozen=True)
class Reading:
    prefix: str = ""
    dates: DateOrder | None = None
    encoding: str | None = None
    skip_bad_rows: bool = False
    columns: Mapping[str, str] = field(default_factory=dict)
    """For a column of the plain tables, its heading in the files."""
    course: str | None = None
    """Of whatever names none."""
    staff: Sequence[str] = ()
    learners: Sequence[str] = ()
    """Whatever the files suggest of them."""
    timezone: str | None = None
    """The IANA name of the zone of times that state none. The default is UTC."""
    is_posted: bool = False
    """The rows came one by one, and not in a file."""

    def __post_init__(self) -> None:
        if self.dates not in (None, *get_args(DateOrder)):
            raise InputError(f"Dates are day-first, month-first or year-first, not {self.dates!r}.")
        if self.timezone is not None and not is_timezone(self.timezone):
            raise InputError(
                f"There is no time zone called {quoted(self.timezone)}. "
                "Give an IANA name, such as Europe/Paris, America/New_York or UTC."
            )
        try:
            "text".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"There is no encoding called {self.encoding!r}. Try cp1252, cp1251 or gbk.") from None
        known = dict.fromkeys(column for table in TABLES.values() for column in table.columns)
        for column in self.columns.keys() - known:
            raise InputError(
                f"No table has a column {quoted(column)}. Put learngraph's name first and the file's second, "
                f"as in --column learner=Matricula. The names are: {', '.join(known)}."
            )
        for person in set(self.staff) & set(self.learners):
            raise InputError(f"{quoted(person)} cannot be both --staff and --learner.")

    def as_options(self) -> list[str]:
        """As the command line spells it."""
        given = [("prefix", self.prefix), ("dates", self.dates), ("encoding", self.encoding), ("course", self.course)]
        given += [("timezone", self.timezone)]
        given += [("column", f"{column}={heading}") for column, heading in self.columns.items()]
        given += [("staff", disguised(each)) for each in self.staff]
        given += [("learner", disguised(each)) for each in self.learners]
        return [f"--{name}={value}" for name, value in given if value] + ["--skip-bad-rows"] * self.skip_bad_rows
