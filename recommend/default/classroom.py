"""One presentation at one moment, read from Neo4j: the pulse of its class, and any learners' trails."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
lazy from multiprocessing import get_context

import numpy as np

from ...cypher.bookkeeping import State, read_state
from ...cypher.database import Database
from ...cypher.pulses import fetch_pulse, store_pulse
from ...cypher.timeline import pull_activity, pull_syllabus, pull_timeline
from ...embed.default.log import Log
from ...embed.default.pace import Pace
from ...embed.default.pulse import Pulse
from ...embed.default.selection import apply_clock, remove_classmates
from ...errors import DatabaseError, LearngraphError
from ...ontology.clock import get_reference_time
from ...ontology.schema import DAY
from ...settings import Settings
from ..class_size import is_small_class
from ..clock import read_term
from ..reasons import FEWEST_TO_COUNT
from ..results import Resource, has_dates
lazy from ...embed.default.survey import Survey


class Classroom:
    def __init__(self, database: Database, presentation: str, as_of: int | None) -> None:
        self._database, self._as_of, self._timeline = database, as_of, None
        state = read_state(database)
        self._revision = state.revision
        self.is_small = is_small_class(database, presentation, as_of=as_of)
        is_stored = as_of is None and not self.is_small
        self.pulse = self._current_pulse(presentation, state) if is_stored else self._take_pulse(presentation)
        syllabus = self.pulse.syllabus
        needs_time = not as_of and any(has_dates(each.opens, each.closes) for each in syllabus.items)
        now = read_term(database, presentation, None).reference_time if needs_time else as_of or 0
        self.resources = [
            Resource.at(now, each.id, each.name, each.url, each.type, each.opens, each.closes)
            for each in syllabus.items
        ]

    def log_of(self, learners: Sequence[str]) -> tuple[Log, np.ndarray]:
        """A log that holds these learners, and their numbers in it."""
        timeline, self._timeline = self._timeline, None  # it spares a second pull, but is too large to keep
        is_current = timeline and len(learners) > 1 and read_state(self._database).revision == self._revision
        if timeline and is_current and set(learners) <= set(timeline.learners):
            number_of = {learner: number for number, learner in enumerate(timeline.learners)}
            return Log.of(timeline.syllabus, timeline.activity), np.array([number_of[each] for each in learners])
        activity = pull_activity(self._database, self.pulse.syllabus, learners)
        return Log.of(self.pulse.syllabus, activity.before(self._as_of)), np.arange(len(learners))

    @property
    def history_cutoff(self) -> float:
        """The day from which a learner's own visits give no signal: after `ends`, if the class has not reached it."""
        ends = self.pulse.syllabus.ends
        return ends / DAY + 1 if ends and self.pulse.pace is Pace.COHORT and not self.is_small else np.inf

    def has_todays_syllabus(self) -> bool:
        own = self.pulse.syllabus
        loaded = replace(own, items=[item._replace(alike=()) for item in own.items])
        return loaded == pull_syllabus(self._database, own.presentation)

    def _current_pulse(self, presentation: str, state: State) -> Pulse:
        stored = fetch_pulse(self._database, state, presentation)
        if not stored and self._database.is_unattended:
            _in_another_process(self._database.settings, presentation)
            stored = fetch_pulse(self._database, read_state(self._database), presentation)
        if stored:
            return Pulse.from_bytes(stored)
        pulse = self._take_pulse(presentation)
        with suppress(DatabaseError):  # an account that may only read takes it afresh each time
            store_pulse(self._database, state, presentation, pulse.to_bytes())
        return pulse

    def _take_pulse(self, presentation: str) -> Pulse:
        self._timeline = pull_timeline(self._database, presentation).before(self._as_of)
        if not self.is_small:
            return Survey(apply_clock(self._timeline)).current()
        survey = Survey(apply_clock(remove_classmates(self._timeline, FEWEST_TO_COUNT)))
        if (starts := survey.syllabus.starts) and survey.syllabus.items:
            now = self._as_of or get_reference_time(starts, starts, survey.syllabus.ends)
            return survey.pulse(survey.log, Pace.COHORT, max(starts / DAY, now // DAY))
        return survey.current()


def _in_another_process(settings: Settings, presentation: str) -> None:
    """Taking a pulse would hold up a service's other threads, and leave it a gigabyte larger."""
    process = get_context("spawn").Process(target=_store_pulse, args=(settings, presentation), daemon=True)
    process.start()
    process.join()


def _store_pulse(settings: Settings, presentation: str) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    with suppress(LearngraphError, KeyboardInterrupt), closing(Database(settings)) as database:
        Classroom(database, presentation, None)
