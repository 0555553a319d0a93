"""A class's clock: its pacing, terms and latest activity, from its own events. Times are in seconds since 1970."""

import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .schema import DAY, WEEK

COHORT_SPREAD = 28 * DAY
"""The maximum interquartile range of a cohort's first events. Events this long before `starts` are another run's."""
LIVE_TIMEOUT = 28 * DAY
"""A class is live for this long after its latest activity."""
MAX_PERIOD_GAP = 14 * DAY
QUORUM_FRACTION, MIN_QUORUM, MAX_QUORUM = 0.05, 2, 10
MIN_PERIOD_FRACTION, MIN_PERIOD_SIZE = 1 / 3, 3
"""The two fractions are of the class's highest count of weekly active learners."""
MIN_TERM_SIZE, MIN_TERM_INTERVAL, MIN_TERM_COVERAGE = 5, 8 * WEEK, 0.8
MIN_TERM_PROGRESS = 0.75
"""An intake begins a new term only after this fraction of the previous term's study days."""
MIN_STUDY_DAYS = 3
"""Fewer days of activity are a look back at a course, and not participation."""


class StudyDays(NamedTuple):
    """Parallel arrays with each learner's last event of each day, sorted by learner and time."""

    learner: np.ndarray
    time: np.ndarray

    @classmethod
    def from_events(cls, learners: np.ndarray, times: np.ndarray, now: float) -> "StudyDays":
        """Drop undated events, and those after the day following `now` unless they are many, as in a simulation."""
        keys = np.sort((learners.astype(np.int64) << 40 | times)[times > 0])
        days = cls(keys >> 40, keys & (1 << 40) - 1)
        days = days.select((np.diff(days.learner, append=-1) != 0) | (np.diff(days.time // DAY, append=-1) != 0))
        is_future = days.time >= now + DAY
        return days if 100 * is_future.sum() > max(len(is_future), 500) else days.select(~is_future)

    def select(self, mask: np.ndarray) -> "StudyDays":
        return StudyDays(self.learner[mask], self.time[mask])

    def select_first(self) -> "StudyDays":
        return self.select(np.diff(self.learner, prepend=-1) != 0)


@dataclass(frozen=True)
class ClassClock:
    starts: int | None
    ends: int | None
    """Both as stated."""
    is_cohort: bool
    latest: int
    """The latest event that is not an outlier, or 0."""
    learner_count: int
    term_starts: list[int]
    """The inferred start of each term. Empty unless `is_cohort`."""
    former_learners: dict[int, int]
    """For each learner who belongs to an earlier term, the start of that term."""

    def has_inferred_end(self, now: float) -> bool:
        """Whether it is a cohort with no stated end that is no longer live at `now`. It then ended at `latest`."""
        return self.ends is None and self.is_cohort and 0 < self.latest < now - LIVE_TIMEOUT


def infer_clock(days: StudyDays, starts: int | None, ends: int | None) -> ClassClock:
    days = days.select(days.time > (starts - COHORT_SPREAD if starts else 0))
    if not len(days.time):
        return ClassClock(starts, ends, starts is not None, 0, 0, [], {})
    term_starts, former_learners = [] if ends else _find_term_starts(days), {}
    if term_starts:
        former_learners = _find_former_learners(days, term_starts)
        days = days.select((days.time >= term_starts[-1]) & ~np.isin(days.learner, list(former_learners)))
    first, latest = find_active_period(days, ends)
    all_starts = days.select_first().time
    period_starts = days.select((first <= days.time) & (days.time <= latest)).select_first().time
    has_few_outliers = len(all_starts) - len(period_starts) <= max(1, len(all_starts) // 4)
    first_times = np.sort(period_starts if has_few_outliers else all_starts)
    count = len(first_times)
    if term_starts or first_times[3 * count // 4] - first_times[count // 4] <= COHORT_SPREAD:
        return ClassClock(starts, ends, True, latest, count, term_starts or [first], former_learners)
    latest = int(days.time[days.time <= (ends or np.inf)].max(initial=latest))
    return ClassClock(starts, ends, False, latest, count, [], {})


def find_active_period(days: StudyDays, ends: int | None = None) -> tuple[int, int]:
    """Return the first and the last time of the class's activity, without outliers. `days` must not be empty.

    A day is active if a quorum of learners studied in the week up to it. Active days form periods, split at gaps
    over MAX_PERIOD_GAP. A period counts if it begins by `ends` or, with no `ends`, if it reaches MIN_PERIOD_FRACTION.
    """
    day = days.time // DAY * DAY
    next_day = np.where(np.diff(days.learner, append=-1) == 0, np.roll(day, -1), day + WEEK)
    dates = np.unique(day)
    entered, expired = (np.sort(each).searchsorted(dates, "right") for each in (day, np.minimum(next_day, day + WEEK)))
    weekly_counts = entered - expired
    peak = weekly_counts.max()
    [active] = np.nonzero(weekly_counts >= min(peak, np.clip(QUORUM_FRACTION * peak, MIN_QUORUM, MAX_QUORUM)))
    periods = np.split(active, np.flatnonzero(np.diff(dates[active]) > MAX_PERIOD_GAP) + 1)
    if ends:
        periods = [each for each in periods if dates[each[0]] <= ends] or periods
    else:
        min_count = min(peak, max(MIN_PERIOD_SIZE, MIN_PERIOD_FRACTION * peak))
        periods = [each for each in periods if weekly_counts[each].max() >= min_count]
    times = days.time[(dates[periods[0][0]] - WEEK < day) & (day <= dates[periods[-1][-1]])]
    return int(times.min()), int(times.max())


def get_reference_time(latest: float, starts: int | None, ends: int | None) -> float:
    """Return the time at which availability is evaluated: the system time for a live class, else its `latest` activity.

    `latest` is clamped to the stated dates.
    """
    now = time.time()
    latest = max(min(latest, ends or latest), starts or 0) or now
    is_running = starts is not None and ends is not None and starts <= now < ends + DAY
    return max(now, latest) if is_running or now - latest <= LIVE_TIMEOUT else latest


def _find_term_starts(days: StudyDays) -> list[int]:
    """Return the start of each term if there are several: nearly all learners began in consecutive intakes."""
    first = days.select_first()
    remaining, intakes = np.sort(first.time), []
    while len(remaining):
        sizes = remaining.searchsorted(remaining + COHORT_SPREAD, "right") - np.arange(len(remaining))
        start, size = int(remaining[sizes.argmax()]), int(sizes.max())
        if size < max(MIN_TERM_SIZE, QUORUM_FRACTION * len(first.time)):
            break
        intakes.append((start, size))
        remaining = remaining[np.abs(remaining - start) >= MIN_TERM_INTERVAL]
    if len(intakes) < 2 or sum(size for _, size in intakes) < MIN_TERM_COVERAGE * len(first.time):
        return []
    term_starts = [min(intakes)[0]]
    for start, _ in sorted(intakes)[1:]:
        previous_term = first.learner[(term_starts[-1] <= first.time) & (first.time < start)]
        if _has_finished(days, previous_term, start):
            term_starts.append(start)
    return term_starts if len(term_starts) > 1 else []


def _has_finished(days: StudyDays, learners: np.ndarray, next_start: int) -> bool:
    """Whether `learners` make way for the intake at `next_start`, which is otherwise a late group of their own term.

    Their activity is sampled in the last two weeks of data within MIN_TERM_INTERVAL of `next_start`.
    """
    is_member = np.isin(days.learner, learners)
    window_end = days.time[days.time <= next_start + MIN_TERM_INTERVAL].max()
    is_in_window = (max(next_start, window_end - 2 * WEEK) <= days.time) & (days.time <= window_end)
    member_count, other_count = (len(np.unique(days.learner[is_in_window & each])) for each in (is_member, ~is_member))
    has_left = member_count < min(other_count, MIN_PERIOD_FRACTION * len(learners))
    return has_left and bool(np.quantile(days.time[is_member], MIN_TERM_PROGRESS) < next_start)


def _find_former_learners(days: StudyDays, term_starts: list[int]) -> dict[int, int]:
    """Exclude retakers, who studied on MIN_STUDY_DAYS days of the latest term, and those who began just before it."""
    first = days.select_first()
    day_counts = np.bincount(days.learner, days.time >= term_starts[-1])
    former = first.select((first.time < term_starts[-1] - COHORT_SPREAD) & (day_counts[first.learner] < MIN_STUDY_DAYS))
    terms = (np.searchsorted(term_starts, former.time, "right") - 1).clip(min=0)
    return {learner: term_starts[term] for learner, term in zip(former.learner.tolist(), terms, strict=True)}
