"""Which registrations a request is about: those of a course or a presentation, or the current ones."""

import time
from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from ..cypher.database import Database
from ..cypher.library import query
from ..errors import InputError, NotFoundError
from ..ontology.schema import DAY
from .presentation_cache import PresentationCache
from .results import Request

LISTED = 25
"""An error names this many of the known courses, presentations or types."""
MID_TERM_FRACTION = 0.75
"""Data that stop within this fraction of a presentation's stated dates are taken for an export cut mid-term."""


class Run(NamedTuple):
    id: str
    course: str
    ends: int | None

    def is_called(self, name: str) -> bool:
        """By its id, or as the files name it, without its course in front."""
        return self.id in (name, f"{self.course}/{name}")

    def is_over(self, now: float) -> bool:
        """Its last day counts in full."""
        return self.ends is not None and now >= (self.ends // DAY + 1) * DAY


class Scope:
    """Of one revision of the graph. A request with no filter costs no query."""

    def __init__(self, database: Database, presentations: PresentationCache | None = None) -> None:
        self._database, self._presentations = database, presentations or PresentationCache(database)

    def check(self, request: Request) -> None:
        """Refuse a filter that names what the graph does not hold."""
        course, presentation = request.course, request.presentation
        for kind in request.types:
            if kind not in self._types:
                raise _unknown(f"activity type {kind!r}", kind, self._types)
        if course is None and presentation is None:
            return
        runs = [run for run in self._runs.values() if course in (None, run.course)]
        if course is not None and not runs:
            raise _unknown(f"course {course!r}", course, {run.course for run in self._runs.values()})
        if presentation is not None and not any(run.is_called(presentation) for run in runs):
            whose = f" of {course}" if course else ""
            raise _unknown(f"presentation {presentation!r}{whose}", presentation, [run.id for run in runs])

    def named(self, presentations: Sequence[str], request: Request) -> list[str]:
        """Those that are of the course and the presentation asked for."""
        if request.course is None and request.presentation is None:
            return list(presentations)
        runs = (self._runs[each] for each in presentations if each in self._runs)  # a load may be adding one
        return [
            run.id
            for run in runs
            if request.course in (None, run.course)
            and (request.presentation is None or run.is_called(request.presentation))
        ]

    def the_one(self, presentation: str) -> str:
        """The id of the presentation that is called so."""
        self.check(request := Request(presentation=presentation))
        first, *others = self.named(list(self._runs), request)
        if others:
            raise InputError(f"Several presentations are called {presentation!r}. Name one in full, such as {first}.")
        return first

    def find_lapses(self, presentation: str, learners: Sequence[str], request: Request) -> dict[str, str]:
        """If `request.current` is set, return a note for each of `learners` whose registration is not current."""
        if not request.current or presentation not in self._runs:
            return {}
        run, lapses = self._runs[presentation], {}
        if run.ends is not None and self._has_ended(run, request.as_of):
            lapses = dict.fromkeys(learners, f"{presentation} ended on {_to_date(run.ends)}.")
        else:
            term = self._presentations.get_term(presentation, request.as_of)
            for learner in term.former_learners.intersection(learners):
                lapses[learner] = f"{learner} took part in an earlier term of {presentation}."
            if term.clock.has_inferred_end(request.as_of or time.time()):
                note = f"{presentation} ended on {_to_date(term.clock.latest)}, as inferred from its activity."
                lapses |= dict.fromkeys(set(learners) - term.remaining_learners, note)
        withdrawn = self.withdrawn(presentation, request).intersection(learners)
        return lapses | {learner: f"{learner} has withdrawn from {presentation}." for learner in withdrawn}

    def _has_ended(self, run: Run, as_of: int | None) -> bool:
        """Whether its stated end has passed, unless the graph is an export that was cut while it was running."""
        if run.ends is None or as_of is not None or not run.is_over(time.time()):
            return as_of is not None and run.is_over(as_of)
        clock = self._presentations.get_term(run.id, None).clock
        other_runs = [each for each in self._runs.values() if each != run and each.course == run.course]
        other_clocks = (self._presentations.get_term(each.id, None).clock for each in other_runs)
        if not clock.latest:
            course_latest = max((each.latest for each in other_clocks), default=0)
            return not course_latest or run.is_over(course_latest)
        starts = clock.starts or min(clock.term_starts, default=clock.latest)
        is_cut_mid_term = clock.latest < starts + MID_TERM_FRACTION * (run.ends - starts)
        return not is_cut_mid_term or any(run.is_over(each.latest) for each in other_clocks)

    def withdrawn(self, presentation: str, request: Request) -> set[str]:
        """Who is left out for it. A withdrawal counts even if it is later than the latest activity."""
        if not request.current:
            return set()
        by = time.time() if request.as_of is None else request.as_of
        text = query("recommend/withdrawn")
        [[learners]] = self._database.read(text, presentation=presentation, by=by, is_past=request.as_of is not None)
        return set(learners)

    def yet_to_register(self, presentation: str, request: Request) -> set[str]:
        if request.as_of is None:
            return set()
        text = query("recommend/registered_later")
        return set(self._database.read(text, presentation=presentation, moment=request.as_of)[0]["learners"])

    @cached_property
    def _runs(self) -> dict[str, Run]:
        return {record["id"]: Run(*record) for record in self._database.read(query("recommend/runs"))}

    @cached_property
    def _types(self) -> list[str]:
        return self._database.read(query("recommend/types"))[0]["types"]


def _to_date(timestamp: int) -> date:
    return datetime.fromtimestamp(timestamp, UTC).date()


def _unknown(what: str, given: str, known: Collection[str]) -> NotFoundError:
    if not known:
        return NotFoundError(f"There is no {what}: your files gave none.")
    if len(known) <= LISTED:
        return NotFoundError(f"There is no {what}. Choose from: {', '.join(sorted(known))}.")
    nearest = get_close_matches(given, known, n=5, cutoff=0)
    return NotFoundError(f"There is no {what}. Of the {len(known):,} there are, the nearest are: {', '.join(nearest)}.")
