"""What planning needs to know of a presentation. It is small, so a survey need not be kept or sent anywhere."""

from typing import NamedTuple

import numpy as np

from ...ontology.schema import DAY
from .forecast import HORIZON, study_days
from .pace import Pace, detect_pacing_mode, find_now
from .questions import MOMENT
from .survey import Survey

CATCH_UP_ROUNDS, MOST_ROUNDS = 9, 60


class Outline(NamedTuple):
    paces: set[Pace]
    """Those that it teaches. A cohort that is over still shows how cohorts go."""
    current: Pace
    now: float
    phase: float
    """How many days into a week of its course the class is now."""
    opened_at: np.ndarray
    rounds: dict[Pace, int]
    """How many times to ask the questions that do not go by week."""
    seen_until: int

    @classmethod
    def of(cls, survey: Survey) -> "Outline":
        timeline, log = survey.timeline, survey.log
        now, current = find_now(timeline, log), detect_pacing_mode(timeline, log)
        paces = {detect_pacing_mode(timeline, log, ignore_end=True), current}
        times = log.opens.time[timeline.enrolled[log.opens.learner]]
        rounds = {Pace.CATCH_UP: CATCH_UP_ROUNDS if len(times) else 0}
        if Pace.SELF_PACED in paces:
            learners = study_days(log)[0]
            days = learners[timeline.enrolled[learners]]
            # Enough to come to each study day about twice.
            rounds[Pace.SELF_PACED] = min(MOST_ROUNDS, round(10 * len(days) / max(len(np.unique(days)), 1)))
        phase = (now - (survey.syllabus.starts or 0) / DAY) % HORIZON
        seen_until = max(int(events.time.max(initial=0)) for events in timeline.activity)
        return cls(paces, current, now, phase, np.unique(times[times > 0]), rounds, seen_until)

    def weeks(self, phase: float) -> np.ndarray:
        """The eve of each whole week in which the class opened something, `phase` days into a week of the course."""
        end = self.now - (self.phase - phase + MOMENT) % HORIZON + MOMENT
        weeks_back = np.unique((end + MOMENT - self.opened_at) // HORIZON)[::-1]
        return end - HORIZON * (1 + weeks_back[weeks_back >= 0])
