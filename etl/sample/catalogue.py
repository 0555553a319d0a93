"""The course of `course.toml` and its two runs, and the plain tables that describe them."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Rows = Iterator[tuple[str, Row]]  # each row comes with the name of its table


@dataclass(frozen=True)
class Presentation:
    id: str
    starts: datetime  # in UTC, as are all the sample's times
    days: int
    days_elapsed: int

    @property
    def ended(self) -> bool:
        return self.days_elapsed >= self.days

    def time(self, day: float) -> datetime:
        return self.starts + timedelta(days=day)


AUTUMN = Presentation("2025-autumn", datetime(2025, 9, 29), days=56, days_elapsed=56)
SPRING = Presentation("2026-spring", datetime(2026, 2, 2), days=56, days_elapsed=32)


@dataclass(frozen=True)
class Resource:
    id: str
    type: str
    title: str
    text: str
    concepts: list[str]
    duration: int | None = None
    topic: str | None = None


@dataclass(frozen=True)
class Exercise:
    id: str
    title: str
    stem: str
    analysis: str
    difficulty: int
    concepts: list[str]


@dataclass(frozen=True)
class Assessment:
    name: str
    type: str
    week: int
    weight: int

    @property
    def due_day(self) -> float:
        """Noon on the last day of its week."""
        return 7 * self.week - 0.5

    def id_in(self, presentation: Presentation) -> str:
        return f"{presentation.id}-{self.name}"


@dataclass(frozen=True)
class Chapter:
    id: str
    title: str
    concepts: dict[str, Row]
    resources: list[Resource]
    exercises: list[Exercise]


@dataclass(frozen=True)
class Course:
    id: str
    title: str
    description: str
    url: str
    chapters: list[Chapter]
    assessments: list[Assessment]
    links: list[tuple[str, str, str]]

    def describe(self) -> Rows:
        """All that is known before anyone enrols."""
        yield "courses", {"course": self.id, "title": self.title, "description": self.description}
        for presentation in AUTUMN, SPRING:
            yield from self._describe_presentation(presentation)
        for position, chapter in enumerate(self.chapters, start=1):
            yield from self._describe_chapter(chapter, position)
        for source, relation, target in self.links:
            yield "concept_links", {"source": source, "relation": relation, "target": target}

    def _describe_presentation(self, run: Presentation) -> Rows:
        place = {"presentation": run.id, "course": self.id}
        yield "presentations", place | {"starts": run.starts, "ends": run.time(run.days)}
        for assessment in self.assessments:
            details = {"type": assessment.type, "due": run.time(assessment.due_day), "weight": assessment.weight}
            yield "assessments", {"assessment": assessment.id_in(run)} | place | details

    def _describe_chapter(self, chapter: Chapter, position: int) -> Rows:
        place = {"course": self.id, "chapter": chapter.id}
        yield "chapters", place | {"title": chapter.title, "position": position, "concepts": "|".join(chapter.concepts)}
        for concept, details in chapter.concepts.items():
            yield "concepts", {"concept": concept} | details
        earlier = sum(len(before.resources) for before in self.chapters[: position - 1])
        for number, resource in enumerate(chapter.resources, start=earlier + 1):
            details = {
                "position": number,
                "type": resource.type,
                "title": resource.title,
                "text": resource.text,
                "url": f"{self.url}/{resource.id}",
                "duration": resource.duration,
                "opens": None,  # a resource belongs to every run, so it has no dates
                "closes": None,
                "concepts": "|".join(resource.concepts),
            }
            yield "resources", {"resource": resource.id} | place | details
        for exercise in chapter.exercises:
            details = {
                "title": exercise.title,
                "stem": exercise.stem,
                "analysis": exercise.analysis,
                "difficulty": exercise.difficulty,
                "concepts": "|".join(exercise.concepts),
            }
            yield "exercises", {"exercise": exercise.id} | place | details


def read_course() -> Course:
    source = tomllib.loads(Path(__file__).with_name("course.toml").read_text(encoding="utf-8"))
    return Course(
        **source["course"],
        chapters=[
            Chapter(
                slug,
                chapter["title"],
                chapter["concepts"],
                [Resource(name, **details) for name, details in chapter["resources"].items()],
                [Exercise(name, **details) for name, details in chapter["exercises"].items()],
            )
            for slug, chapter in source["chapters"].items()
        ],
        assessments=[Assessment(name, **details) for name, details in source["assessments"].items()],
        links=[
            (concept, relation, target)
            for relation, linked in source["links"].items()
            for concept, targets in linked.items()
            for target in targets
        ],
    )
