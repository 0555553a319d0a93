"""The exercise GCN, served from Neo4j: it reads learners' answers as they are now."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...cypher.database import Database
from ...cypher.library import query
from ...embed.gcn.attempts import Attempts
from ...embed.gcn.model import MasteryModel
from ...ontology import Label, Relation
from ...ontology.model import Model
from ..presentation_cache import PresentationCache
from ..results import Access
from .own_answers import History, estimate_from_own_answers
from .standing import Exercise, Prospect, Standing

LEARNERS_A_QUERY = 500


class Mastery:
    def __init__(self, database: Database, model: Model | None) -> None:
        """With no model, every chance is even."""
        self._database, self._presentations = database, PresentationCache(database)
        self._exercises: dict[str, Exercise] = {}
        self._members: dict[str, set[str]] = defaultdict(set)
        self._hidden: set[str] = set()
        for exercise, title, is_hidden, presentations, points in database.read(query("mastery/exercises")):
            self._exercises[exercise] = Exercise(exercise, title, dict(points))
            if is_hidden:
                self._hidden.add(exercise)
            for presentation in presentations:
                self._members[presentation].add(exercise)
        trained = model.settings["exercises"] if model else []
        self.new_exercises = sorted(self._exercises.keys() - trained)
        self._position = {exercise: at for at, exercise in enumerate(trained + self.new_exercises)}
        self._model = None
        if model:
            self._model = MasteryModel.from_arrays(model.arrays).with_new_exercises(len(self.new_exercises))

    @property
    def is_trained(self) -> bool:
        return self._model is not None

    def standings(self, learners: Sequence[str]) -> Iterator[Standing]:
        """In the order given. Each covers the exercises of the learner's presentations, and any other they answered."""
        for start in range(0, len(learners), LEARNERS_A_QUERY):
            batch = learners[start : start + LEARNERS_A_QUERY]
            presentations, answers = defaultdict(list), defaultdict(list)
            for learner, runs, histories in self._database.read(query("mastery/answers"), learners=batch):
                presentations[learner] = runs
                # An exercise is unknown only if a load is adding it at this moment.
                answers[learner] = [each for each in histories if each[0] in self._exercises]
            available = self._find_available(presentations)
            for learner, estimate in zip(batch, self._estimate([answers[each] for each in batch]), strict=True):
                yield self._build_standing(
                    learner, presentations[learner], answers[learner], available[learner], estimate
                )

    def _find_available(self, presentations: dict[str, list[str]]) -> dict[str, set[str]]:
        """From each learner's presentations, the exercises that are neither hidden nor restricted for them."""
        available: dict[str, set[str]] = defaultdict(set)
        for run in {run for runs in presentations.values() for run in runs if self._members[run]}:
            learners = [learner for learner, runs in presentations.items() if run in runs]
            access = self._presentations.read_access(run, Label.EXERCISE, learners)
            for learner in learners:
                available[learner] |= self._members[run] - self._hidden - access.get(learner, Access()).restricted
        return available

    def _build_standing(
        self, learner: str, presentations: list[str], answers: list[History], available: set[str], estimate: np.ndarray
    ) -> Standing:
        solved = {exercise: outcomes[-1] for exercise, _, outcomes in answers}
        rounded = estimate.round(4).tolist()
        chances = {id: rounded[self._position[id]] for id in sorted(available.union(solved))}
        small_classes = [
            run
            for run in presentations
            if self._members[run] and self._presentations.is_small_class(run, Relation.ANSWERED)
        ]
        if small_classes:
            own_chances = estimate_from_own_answers(self._exercises, answers, chances)
            chances |= {id: own_chances[id] for run in small_classes for id in self._members[run] & chances.keys()}
        prospects = [Prospect(self._exercises[id], chances[id], solved.get(id), id in available) for id in chances]
        return Standing(learner, prospects, small_classes)

    def _estimate(self, answers: list[list[History]]) -> Iterable[np.ndarray]:
        if not self._model:
            return [np.full(len(self._position), 0.5)] * len(answers)
        rows = [
            (learner, self._position[exercise], time, correct)
            for learner, histories in enumerate(answers)
            for exercise, times, outcomes in histories
            for time, correct in zip(times, outcomes, strict=True)
        ]
        learner, exercise, time, correct = np.array(rows, dtype=np.int64).reshape(-1, 4).T
        return self._model.estimate(Attempts(learner, exercise, time, correct.astype(float), len(answers)).in_order())
