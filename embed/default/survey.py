"""Taking a presentation's pulse."""

from functools import cached_property

import numpy as np

from ...ontology.schema import DAY
from ...ontology.timeline import Timeline
from . import habits
from .catalogue import catalogue_links
from .forecast import fit_forecasts
from .links import Links
from .log import Log
from .pace import Pace, detect_pacing_mode, find_now
from .pulse import Pulse
from .trends import Figures, Trends


class Survey:
    def __init__(self, timeline: Timeline) -> None:
        self.timeline, self.syllabus = timeline, timeline.syllabus
        self.log = Log.of(self.syllabus, self.timeline.activity)

    def current(self) -> Pulse:
        if not self.syllabus.items:
            return Pulse(self.syllabus, Pace.SELF_PACED, 0, {}, {}, {})
        pace = detect_pacing_mode(self.timeline, self.log)
        return self.pulse(self.log, pace, find_now(self.timeline, self.log))

    def pulse(self, log: Log, pace: Pace, now: float) -> Pulse:
        """From a part of the log: the rest is what training asks for."""
        trends = Trends(self.timeline, log, now)
        links = self._catalogue | habits.sequences(log) | habits.peers(log) | habits.diary(log, now)
        groups: dict[str, Figures] = {"popularity": trends.popularity()}
        facts = {"active": np.array(trends.active_learners)}
        for name, forecast in fit_forecasts(self.timeline, log, pace, now).items():
            groups.setdefault("forecast", {})[f"{name}_rate"] = forecast.rates
            facts[f"forecast_{name}"], links[f"forecast_{name}"] = forecast.intercepts, forecast.slopes
        if pace is Pace.COHORT:
            groups |= {"trend": trends.trend(), "precedent": trends.precedent(), "calendar": self._calendar(now)}
            facts |= {f"visitors_{days}": trends.visitors(days) for days in (3, 7)}
            facts |= {f"present_{days}": np.array(trends.present(days)) for days in (3, 7)}
            facts["alumni"] = trends.alumni(0, 7)
        signals = {
            f"{group}.{name}": values.astype(np.float32)
            for group, own in groups.items()
            for name, values in own.items()
        }
        return Pulse(self.syllabus, pace, now, signals, facts, links)

    @cached_property
    def _catalogue(self) -> dict[str, Links]:
        return catalogue_links(self.syllabus)

    def _calendar(self, now: float) -> Figures:
        items = self.syllabus.items
        due = np.array([each / DAY - now for each in self.syllabus.deadlines.values() if each])
        day = np.array([now - (self.syllabus.starts or np.nan) / DAY])
        ahead = np.array([item.chapter_position for item in items], dtype=float) - day / 7
        return {
            "day": day,
            "to_deadline": np.array([min(due[due > 0], default=np.nan)]),
            "from_deadline": np.array([min(-due[due <= 0], default=np.nan)]),
            "chapter_ahead": ahead,
            "chapter_due": np.abs(ahead - 0.5) < 1.5,
            "open_for": now - np.array([item.opens for item in items], dtype=float) / DAY,
        }
