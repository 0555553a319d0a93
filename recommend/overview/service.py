"""Answers a tutor's questions about learners and classes, and keeps what it read until the graph changes."""

import time
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean

from ...cypher.bookkeeping import State, read_state
from ...cypher.database import Database
from ...cypher.keys import KeyRing
from ...cypher.learners import find_learner
from ...cypher.library import query
from ...embed.plrec.style_features import FEATURES
from ..gcn.standing import Topic
from ..gcn.tutor import Tutor
from ..results import Request
from ..scope import Scope
from ..styles import StyleModel
from .attendance import Attendance
from .concepts import concept_map
from .results import Class, Concept, Overview, Profile, Progress, Standing, StylePoint

CLASSES_KEPT = 16
WEAKEST = 10
MOST_LAG = 60
"""Seconds."""


class Overviews:
    def __init__(self, database: Database, tutor: Tutor) -> None:
        self._database, self._tutor = database, tutor
        self._class_at = lru_cache(CLASSES_KEPT)(lambda presentation, revision: self._attendance(presentation))
        self._recent = State(), 0.0
        self._overview_at = lru_cache(CLASSES_KEPT)(self._overview)

    def search(self, text: str, request: Request) -> list[str]:
        self._state()
        ids = KeyRing(self._database).list_stored_ids(text)
        return self._database.read(query("overview/search"), ids=ids, text=text, k=request.k)[0][0]

    def classes(self) -> list[Class]:
        self._state()
        return [Class(*each) for each in self._database.read(query("overview/classes"))]

    def profile(self, learner: str) -> Profile:
        state = self._state()
        learner, presentations = find_learner(self._database, learner)
        topics, standings = self._topics(state, [learner]), []
        for presentation in presentations:
            others, own = self._classmates(presentation, state), self._attendance(presentation, learner)
            weeks, progress = others.weeks_to_show(own), own.progress.get(learner, Progress(learner, 0, None))
            figures = progress, others.usually_used, own.weeks(weeks), others.weeks(weeks)
            standings.append(Standing(presentation, *figures, self._concepts(presentation, topics)))
        if (model := self._styles(state)) and len(shares := model.shares([learner])):
            style = str(model.styles.names[model.styles.classify(shares)[0]])
            return Profile(learner, style, dict(zip(FEATURES, shares[0].round(3).tolist(), strict=True)), standings)
        return Profile(learner, None, {}, standings)

    def overview(self, presentation: str) -> Overview:
        return self._overview_at(
            self._state(), Scope(self._database).the_one(KeyRing(self._database).to_stored_id(presentation))
        )

    def _overview(self, state: State, presentation: str) -> Overview:
        own, points = self._class_at(presentation, state.revision), []
        learners = [each.learner for each in own.present]
        concepts = self._concepts(presentation, self._topics(state, learners))
        known = [each for each in concepts if each.mastery is not None]
        weakest = sorted(known, key=lambda each: each.mastery or 0)[:WEAKEST]
        if (model := self._styles(state)) and len(shares := model.shares(learners)):
            names, places = model.styles.names[model.styles.classify(shares)], model.styles.flattened(shares).round(2)
            points = [StylePoint(name, *place) for name, place in zip(names.tolist(), places.tolist(), strict=True)]
        figures = len(learners), own.today, own.usually_used, own.weeks(own.weeks_to_show(own))
        return Overview(presentation, *figures, own.quiet(), own.behind(), weakest, points)

    def _state(self) -> State:
        (state := read_state(self._database)).require_data()
        return state

    def _classmates(self, presentation: str, state: State) -> Attendance:
        """They may lack the latest posts, so that not every post makes a profile read the class again."""
        recent, since = self._recent
        if recent.facts != state.facts or time.monotonic() - since > MOST_LAG:
            recent, _ = self._recent = state, time.monotonic()
        return self._class_at(presentation, recent.revision)

    def _attendance(self, presentation: str, learner: str | None = None) -> Attendance:
        """Of one learner, withdrawn or not, or else of the class."""
        withdrawn = set() if learner else Scope(self._database).withdrawn(presentation, Request(current=True))
        records = self._database.read(query("overview/study_days"), presentation=presentation, learner=learner)
        return Attendance(records, withdrawn)

    def _styles(self, state: State) -> StyleModel | None:
        model = StyleModel.fetch(self._database) if state.version_of("plrec") else None
        return model if model and len(model.styles.names) > 1 else None  # one style tells nobody apart

    def _topics(self, state: State, learners: Sequence[str]) -> dict[str, list[Topic]]:
        """By knowledge point, of those who have answered anything."""
        found = defaultdict(list)
        for standing in self._tutor.standings(state, learners):
            for point in standing.titles if standing.has_answers else ():
                found[point].append(standing.topic([point]))
        return found

    def _concepts(self, presentation: str, topics: dict[str, list[Topic]]) -> list[Concept]:
        def estimated(concept: Concept) -> Concept:
            if not (own := topics.get(concept.id)):
                return concept
            mastery = round(fmean(each.mastery for each in own), 4)
            return concept._replace(mastery=mastery, tried=any(each.tried for each in own))

        return list(map(estimated, concept_map(self._database, presentation)))
