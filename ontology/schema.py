"""The 17 entity types and 18 relation types. Constraints, validation and the diagram all derive from here."""

from calendar import timegm
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import Enum, StrEnum


class Label(StrEnum):
    LEARNER = "Learner"
    GENDER = "Gender"
    REGION = "Region"
    EDUCATION = "Education"
    AGE_BAND = "AgeBand"
    REGISTRATION = "Registration"
    PRESENTATION = "Presentation"
    TRANSCRIPT = "Transcript"
    ASSESSMENT = "Assessment"
    ASSESSMENT_TYPE = "AssessmentType"
    EXERCISE = "Exercise"
    RESOURCE = "Resource"
    ACTIVITY_TYPE = "ActivityType"
    LEARNING_STYLE = "LearningStyle"
    COURSE = "Course"
    CHAPTER = "Chapter"
    KNOWLEDGE_POINT = "KnowledgePoint"


class Relation(StrEnum):
    HAS_GENDER = "HAS_GENDER"
    LIVES_IN = "LIVES_IN"
    HAS_EDUCATION = "HAS_EDUCATION"
    IN_AGE_BAND = "IN_AGE_BAND"
    HAS_REGISTRATION = "HAS_REGISTRATION"
    REGISTERS_FOR = "REGISTERS_FOR"
    BELONGS_TO = "BELONGS_TO"
    CONTAINS = "CONTAINS"
    PRECEDES = "PRECEDES"
    ASSOCIATES_WITH = "ASSOCIATES_WITH"
    SYNONYM_OF = "SYNONYM_OF"
    HAS_TYPE = "HAS_TYPE"
    INTERACTED_WITH = "INTERACTED_WITH"
    HAS_STYLE = "HAS_STYLE"
    HAS_TRANSCRIPT = "HAS_TRANSCRIPT"
    SCORED_ON = "SCORED_ON"
    ANSWERED = "ANSWERED"
    MASTERS = "MASTERS"


class Type(Enum):
    """A property's type, under the name that Neo4j's importer gives it."""

    TEXT = "string"
    INTEGER = "long"
    NUMBER = "double"
    FLAG = "boolean"
    TIME = "datetime"
    TEXTS = "string[]"
    INTEGERS = "long[]"
    NUMBERS = "double[]"
    FLAGS = "boolean[]"


Properties = dict[str, Type]


@dataclass(frozen=True)
class Entity:
    label: Label
    group: str
    own: Properties = field(default_factory=dict)
    searchable: bool = False
    """Its vectors are put under a vector index."""
    learned: bool = False
    """Written by a model, never by a load."""

    @property
    def properties(self) -> Properties:
        return {"name": Type.TEXT} | self.own


@dataclass(frozen=True)
class Link:
    """A relation between one pair of entity types. Two nodes have at most one edge of a link."""

    source: Label
    relation: Relation
    target: Label
    properties: Properties = field(default_factory=dict, compare=False, repr=False)
    replaces: bool = field(default=False, compare=False, repr=False)
    """What a load says about a source node replaces what earlier loads said, instead of adding to it."""
    learned: bool = field(default=False, compare=False, repr=False)

    def __str__(self) -> str:
        return f"({self.source})-[{self.relation}]->({self.target})"


L, R, T = Label, Relation, Type

_ITEM = {"listed": T.FLAG}
"""A description gave the item its place, which otherwise comes from activity."""
_TOPICS = {"topics": T.TEXTS}
"""The source's categories and tags, from which knowledge points are proposed."""
_RESTRICTION = {"restriction": T.TEXT}
"""The condition under which a learner may open the item, as `restrictions.py` defines it."""
_INFERRED = {"inferred": T.FLAG}
_AS_OF = {"as_of": T.TIME}
"""When the source made its latest statement about it, such as a backup's date. An earlier one does not replace it."""
_ROLES = {
    "people": T.TEXTS,
    "are_staff": T.FLAGS,
    "role_origins": T.TEXTS,
    "role_times": T.INTEGERS,
    "role_reasons": T.TEXTS,
}
"""Parallel lists, with an entry for each person whose role in the course is known."""

ENTITIES = {
    entity.label: entity
    for entity in (
        Entity(L.LEARNER, "background", {"disability": T.FLAG, "deprivation": T.TEXT}, searchable=True),
        Entity(L.GENDER, "background"),
        Entity(L.REGION, "background"),
        Entity(L.EDUCATION, "background"),
        Entity(L.AGE_BAND, "background"),
        Entity(
            L.REGISTRATION,
            "registration",
            {"registered": T.TIME, "withdrawn": T.TIME, "attempts": T.INTEGER, "credits": T.NUMBER, "stated": T.FLAG}
            | {"groups": T.TEXTS, "provisional": T.FLAG}
            | _AS_OF,
        ),
        Entity(L.PRESENTATION, "registration", {"starts": T.TIME, "ends": T.TIME, "implied": T.FLAG} | _AS_OF),
        Entity(L.TRANSCRIPT, "assessment", {"result": T.TEXT} | _AS_OF),
        Entity(L.ASSESSMENT, "assessment", {"due": T.TIME, "weight": T.NUMBER} | _ITEM),
        Entity(L.ASSESSMENT_TYPE, "assessment"),
        Entity(
            L.EXERCISE,
            "assessment",
            {"stem": T.TEXT, "analysis": T.TEXT, "difficulty": T.NUMBER, "hidden": T.FLAG}
            | {"fingerprints": T.TEXTS}
            | _RESTRICTION
            | _TOPICS
            | _ITEM
            | _AS_OF,
            searchable=True,
        ),
        Entity(
            L.RESOURCE,
            "interaction",
            {
                "text": T.TEXT,
                "url": T.TEXT,
                "position": T.INTEGER,
                "duration": T.NUMBER,
                "opens": T.TIME,
                "closes": T.TIME,
                "hidden": T.FLAG,
                "deleted": T.FLAG,
                "logged": T.FLAG,
            }
            | _RESTRICTION
            | _TOPICS
            | _ITEM
            | _AS_OF,
            searchable=True,
        ),
        Entity(L.ACTIVITY_TYPE, "interaction"),
        Entity(L.LEARNING_STYLE, "interaction", {"centroid": T.NUMBERS}, learned=True),
        Entity(L.COURSE, "course", {"description": T.TEXT} | _ROLES),
        Entity(
            L.CHAPTER, "course", {"position": T.INTEGER, "requires": T.TEXTS, "code": T.TEXT} | _AS_OF, searchable=True
        ),
        Entity(L.KNOWLEDGE_POINT, "course", {"description": T.TEXT} | _INFERRED, searchable=True),
    )
}

MATERIAL = L.CHAPTER, L.RESOURCE, L.ASSESSMENT, L.EXERCISE
"""What a presentation is made of."""

PREFIX_KEY = "prefix="
"""Followed by a prefix, it is the `_Metadata` key that records that a load has used this prefix."""

DAY, WEEK = 86_400, 7 * 86_400
"""Times are in seconds."""


def seconds(day: date | None) -> int | None:
    """A day begins at midnight, and a time with no zone is in UTC."""
    return day and timegm(day.utctimetuple() if isinstance(day, datetime) else day.timetuple())


# A history is a set of parallel lists, oldest first. Neo4j's lists cannot hold null, so these stand for "not given".
NO_TIME, NO_PROGRESS, NO_SOURCE = 0, -1.0, ""
_HISTORY = {"first": T.TIME, "last": T.TIME, "times": T.INTEGERS, "sources": T.TEXTS}
_EVENTS = _HISTORY | {"clicks": T.INTEGER, "progress": T.NUMBER, "counts": T.INTEGERS, "progresses": T.NUMBERS}
_ATTEMPTS = _HISTORY | {"attempts": T.INTEGER, "correct": T.FLAGS, "as_of_times": T.INTEGERS}

LINKS = (
    Link(L.LEARNER, R.HAS_GENDER, L.GENDER, replaces=True),
    Link(L.LEARNER, R.LIVES_IN, L.REGION, replaces=True),
    Link(L.LEARNER, R.HAS_EDUCATION, L.EDUCATION, replaces=True),
    Link(L.LEARNER, R.IN_AGE_BAND, L.AGE_BAND, replaces=True),
    Link(L.LEARNER, R.HAS_REGISTRATION, L.REGISTRATION),
    Link(L.REGISTRATION, R.REGISTERS_FOR, L.PRESENTATION),
    Link(L.PRESENTATION, R.BELONGS_TO, L.COURSE),
    *(Link(item, R.BELONGS_TO, L.PRESENTATION, {"stated": T.TEXT}, replaces=True) for item in MATERIAL),
    *(Link(item, R.BELONGS_TO, L.CHAPTER, replaces=True) for item in (L.RESOURCE, L.EXERCISE)),
    *(
        Link(item, R.CONTAINS, L.KNOWLEDGE_POINT, _INFERRED, replaces=True)
        for item in (L.CHAPTER, L.RESOURCE, L.EXERCISE)
    ),
    Link(L.KNOWLEDGE_POINT, R.CONTAINS, L.KNOWLEDGE_POINT),
    Link(L.CHAPTER, R.PRECEDES, L.CHAPTER, replaces=True),
    Link(L.KNOWLEDGE_POINT, R.PRECEDES, L.KNOWLEDGE_POINT, _INFERRED),
    Link(L.KNOWLEDGE_POINT, R.ASSOCIATES_WITH, L.KNOWLEDGE_POINT),
    Link(L.EXERCISE, R.ASSOCIATES_WITH, L.EXERCISE, {"similarity": T.NUMBER}, learned=True),
    Link(L.KNOWLEDGE_POINT, R.SYNONYM_OF, L.KNOWLEDGE_POINT),
    Link(L.RESOURCE, R.HAS_TYPE, L.ACTIVITY_TYPE, replaces=True),
    Link(L.ASSESSMENT, R.HAS_TYPE, L.ASSESSMENT_TYPE, replaces=True),
    Link(L.LEARNER, R.INTERACTED_WITH, L.RESOURCE, _EVENTS),
    Link(L.LEARNER, R.HAS_STYLE, L.LEARNING_STYLE, learned=True),
    Link(L.REGISTRATION, R.HAS_TRANSCRIPT, L.TRANSCRIPT),
    Link(L.TRANSCRIPT, R.SCORED_ON, L.ASSESSMENT, {"score": T.NUMBER, "submitted": T.TIME, "banked": T.FLAG} | _AS_OF),
    Link(L.LEARNER, R.SCORED_ON, L.RESOURCE, {"state": T.TEXT, "finished": T.FLAG, "time": T.TIME} | _AS_OF),
    Link(L.LEARNER, R.ANSWERED, L.EXERCISE, _ATTEMPTS),
    *(
        Link(L.LEARNER, R.MASTERS, item, {"probability": T.NUMBER}, learned=True)
        for item in (L.KNOWLEDGE_POINT, L.EXERCISE)
    ),
)


def link(source: Label, relation: Relation, target: Label) -> Link:
    """The declared link between two entity types. Asking for any other is a bug, and raises ValueError."""
    if (wanted := Link(source, relation, target)) not in LINKS:
        raise ValueError(f"{wanted} is not in the ontology")
    return LINKS[LINKS.index(wanted)]


INTERACTIONS = link(L.LEARNER, R.INTERACTED_WITH, L.RESOURCE)
ANSWERS = link(L.LEARNER, R.ANSWERED, L.EXERCISE)
SUBMISSIONS = link(L.TRANSCRIPT, R.SCORED_ON, L.ASSESSMENT)
COMPLETIONS = link(L.LEARNER, R.SCORED_ON, L.RESOURCE)
"""The platform's completion `state`, and whether the learner `finished` the work, such as a quiz or an assignment."""
HAS_REGISTRATION = link(L.LEARNER, R.HAS_REGISTRATION, L.REGISTRATION)
REGISTERS_FOR = link(L.REGISTRATION, R.REGISTERS_FOR, L.PRESENTATION)
OFFERS = link(L.RESOURCE, R.BELONGS_TO, L.PRESENTATION)
HAS_TYPE = link(L.RESOURCE, R.HAS_TYPE, L.ACTIVITY_TYPE)
PREREQUISITES = link(L.KNOWLEDGE_POINT, R.PRECEDES, L.KNOWLEDGE_POINT)
