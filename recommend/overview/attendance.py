"""Who in a class studied when, and how much."""

import time
from collections import Counter
from collections.abc import Iterable, Set
from datetime import date, timedelta
from statistics import median

import numpy as np

from ...ontology.clock import StudyDays, infer_clock
from ...ontology.schema import DAY
from .results import Progress, Week

QUIET_DAYS = 14
BEHIND = 0.5
"""Of what the median learner has used."""
MOST_WEEKS, WEEKS_AFTER = 40, 4
EPOCH = date(1970, 1, 1)


class Attendance:
    def __init__(self, records: Iterable[tuple[str, int, int, list[int]]], withdrawn: Set[str]) -> None:
        """A record is a learner, the items that they used and that there are, and their days since 1970, or 0."""
        self.progress, self._items, tomorrow = {}, 0, time.time() // DAY + 1
        self._days_by_week, self._learners_by_week, study_days, ends = Counter(), Counter(), {}, []
        for learner, used, items, days in records:
            dated, self._items = [day for day in days if 0 < day <= tomorrow], items
            self.progress[learner] = Progress(learner, used, _date(max(dated)) if dated else None)
            if dated and learner not in withdrawn:
                study_days[learner] = dated
        events = np.array([(index, day * DAY) for index, days in enumerate(study_days.values()) for day in days], int)
        clock = infer_clock(StudyDays.from_events(*events.reshape(-1, 2).T, now=time.time()), None, None)
        former_learners = {learner for index, learner in enumerate(study_days) if index in clock.former_learners}
        for learner, days in study_days.items():
            if learner not in former_learners and (dated := [day for day in days if day * DAY <= clock.latest]):
                ends += min(dated), max(dated)
                self._days_by_week.update(mondays := list(map(_monday, dated)))
                self._learners_by_week.update(set(mondays))
        absent = withdrawn | former_learners
        self.present = [each for each in self.progress.values() if each.learner not in absent]
        self.usually_used = median([each.used for each in self.present] or [0])
        self._span = [min(ends), max(ends)] if ends else []
        self.today = _date(max(ends)) if ends else None

    def weeks_to_show(self, learner: Attendance) -> range:
        """The Mondays of the class's latest weeks or, if the learner was in none of them, of their own."""
        if not (mondays := [_monday(day) for day in self._span + learner._span]):
            return range(0)
        last, reach = max(mondays), 7 * (MOST_WEEKS - 1)
        if learner._span and mondays[-1] < last - reach:
            last = mondays[-1] + 7 * WEEKS_AFTER
        return range(max(min(mondays), last - reach), last + 1, 7)

    def weeks(self, mondays: range) -> list[Week]:
        size = max(len(self.present), 1)
        return [Week(_date(at), round(self._days_by_week[at] / size, 2), self._learners_by_week[at]) for at in mondays]

    def quiet(self) -> list[Progress]:
        """The latest to fall silent first, and last those who never began."""
        return sorted(filter(self._is_quiet, self.present), key=lambda each: each.last_seen or EPOCH, reverse=True)

    def behind(self) -> list[Progress]:
        slow = (each for each in self.present if each.used < BEHIND * self.usually_used and not self._is_quiet(each))
        return sorted(slow, key=lambda each: each.used)

    def _is_quiet(self, progress: Progress) -> bool:
        if not (progress.last_seen and self.today):
            return not progress.used
        return (self.today - progress.last_seen).days >= QUIET_DAYS and progress.used < self._items


def _date(day: int) -> date:
    return EPOCH + timedelta(day)


def _monday(day: int) -> int:
    return day - (day + EPOCH.weekday()) % 7
