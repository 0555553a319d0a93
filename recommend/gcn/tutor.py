"""Answers requests for mastery, practice and paths, and keeps the model until the graph changes."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import get_args

from ...cypher.bookkeeping import State, read_state
from ...cypher.database import Database
from ...cypher.learners import find_learner
from ...cypher.library import query
from ...cypher.models import fetch_model
from ...errors import InputError, NotReadyError, UnsupportedError
from ...progress import log
from ..reasons import FEWEST_TO_COUNT
from ..results import Request
from .advice import Advice, By, ExerciseMastery, PathStep, PointMastery, Practice
from .goals import find_goal
from .mastery import Mastery
from .path import plan_path
from .practice import choose_practice
from .standing import Standing

MODEL = "gcn"


class Tutor:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._mastery_at = lru_cache(1)(self._read)

    def mastery(self, learner: str, by: By) -> Advice[ExerciseMastery | PointMastery]:
        _check(by)
        standing, notes = self._standing(learner)
        return Advice(_rows(standing, by), _gaps(standing, by) + notes)

    def mastery_of_everyone(self, by: By) -> Iterator[ExerciseMastery | PointMastery]:
        _check(by)
        mastery, notes = self._current(needs_model=True)
        for note in notes:
            log.warning(note)
        [[learners]] = self._database.read(query("mastery/learners"))
        return (row for standing in mastery.standings(learners) for row in _rows(standing, by))

    def standings(self, state: State, learners: Sequence[str]) -> Iterator[Standing]:
        """None without a model."""
        if version := state.version_of(MODEL):
            yield from self._mastery_at(state.facts, version, True).standings(learners)

    def practice(self, learner: str, request: Request) -> Advice[Practice]:
        standing, notes = self._standing(learner)
        if gaps := _gaps(standing, "knowledge-point"):
            return Advice([], notes + gaps)
        advice = choose_practice(self._database, standing, request.k)
        return Advice(advice, notes + advice.notes)

    def path(self, learner: str, goal: str) -> Advice[PathStep]:
        standing, notes = self._standing(learner, needs_model=False)
        advice = plan_path(self._database, standing, find_goal(self._database, goal))
        return Advice(advice, notes + advice.notes)

    def _standing(self, learner: str, needs_model: bool = True) -> tuple[Standing, list[str]]:
        mastery, notes = self._current(needs_model)
        [standing] = mastery.standings([find_learner(self._database, learner)[0]])
        if not mastery.is_trained and standing.has_answers:
            raise NotReadyError(
                f"{standing.learner}'s answers need the {MODEL} model. Train it with `learngraph embed`."
            )
        if needs_model and standing.prospects and not standing.has_answers:
            notes.append(f"{standing.learner} has answered nothing yet, so the estimates are those of any newcomer.")
        if standing.has_answers:
            notes += [
                f"Fewer than {FEWEST_TO_COUNT} learners of {run} have answers, so its estimates use only the "
                f"answers of {standing.learner}."
                for run in standing.small_classes
            ]
        return standing, notes

    def _current(self, needs_model: bool) -> tuple[Mastery, list[str]]:
        state = read_state(self._database)
        state.require_data()
        is_trained = state.version_of(MODEL) is not None
        if needs_model and not is_trained and not self._database.read(query("mastery/is_answered"))[0]["answered"]:
            raise UnsupportedError(
                "Mastery is estimated from answers to exercises, and the graph holds none. Load an `answers` table, "
                f"and run `learngraph embed {MODEL}`. `learngraph path` works without them."
            )
        mastery = self._mastery_at(state.facts, state.version_of(MODEL), needs_model or is_trained)
        notes = [state.unfinished_warning] if state.unfinished else []
        if mastery.is_trained and mastery.new_exercises:
            notes.append(
                f"Exercises that came after training ({len(mastery.new_exercises):,}) count as of average difficulty, "
                f"until you run `learngraph embed {MODEL}`."
            )
        return mastery, notes

    def _read(self, facts: str, version: str | None, with_model: bool) -> Mastery:
        return Mastery(self._database, fetch_model(self._database, MODEL) if with_model else None)


def _check(by: By) -> None:
    if by not in get_args(By):
        raise InputError(f"Mastery is by {' or by '.join(get_args(By))}, and not by {by!r}.")


def _rows(standing: Standing, by: By) -> list[ExerciseMastery] | list[PointMastery]:
    learner = standing.learner
    if by == "exercise":
        return [ExerciseMastery(learner, each.exercise.id, each.chance) for each in standing.prospects]
    topics = ((point, title, standing.topic([point])) for point, title in standing.titles.items())
    return [
        PointMastery(learner, point, topic.mastery, title, len(topic.prospects), topic.tried)
        for point, title, topic in topics
    ]


def _gaps(standing: Standing, by: By) -> list[str]:
    if not standing.prospects:
        return [f"{standing.learner} is registered for no course that has exercises which they may open."]
    if by == "knowledge-point" and not standing.titles:
        return [f"No exercise of {standing.learner}'s courses names a knowledge point. Load exercises with `concepts`."]
    return []
