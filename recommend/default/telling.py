"""Which facts make a reason: those of the groups of signals that lifted the resource most."""

from collections.abc import Callable, Iterator
from itertools import islice

from ..reasons import NOTHING_TO_TELL
from .class_facts import Fact
from .facts import Facts

FACTS_A_REASON = 2
MINOR = 0.2
"""A group that adds less than this share of what the strongest adds gives no second fact."""
TELLERS: dict[str, tuple[Callable[[Facts, int], Fact | None], ...]] = {
    "trend": (Facts.class_now, Facts.classmates),
    "forecast": (Facts.went_on, Facts.same_day, Facts.class_now, Facts.classmates),
    "sequence": (Facts.went_on, Facts.same_day),
    "order": (Facts.follows, Facts.chapter, Facts.early),
    "knowledge": (Facts.weak_point, Facts.builds_on, Facts.same_point),
    "precedent": (Facts.earlier_runs,),
    "peers": (Facts.opened_both,),
    "transd": (Facts.same_point, Facts.chapter),
    "popularity": (Facts.popular,),
    "type": (Facts.taste,),
}
"""By group of signals."""


def reason(facts: Facts, resource: int, contributions: dict[str, float]) -> str:
    texts = [fact.text for fact in chosen(facts, resource, contributions)]
    again = ["You have opened it before."] if facts.opened[resource] else []
    return " ".join(again + texts) or NOTHING_TO_TELL


def chosen(facts: Facts, resource: int, contributions: dict[str, float]) -> list[Fact]:
    """From the groups that added most. If none that added has a fact to give, the most telling of any."""
    told: list[Fact] = []
    least = MINOR * max(contributions.values())
    for group, part in contributions.items():
        if len(told) == FACTS_A_REASON or part <= (least if told else 0):
            break
        told += islice((fact for fact in about(facts, group, resource) if _adds_to(told, fact)), 1)
    return told or list(islice((fact for group in TELLERS for fact in about(facts, group, resource)), 1))


def about(facts: Facts, group: str, resource: int) -> Iterator[Fact]:
    """What can be said for a group of signals, the most telling first."""
    candidates = (tell(facts, resource) for tell in TELLERS.get(group, ()))
    return (fact for fact in candidates if fact and fact.source not in facts.concealed)


def _adds_to(told: list[Fact], fact: Fact) -> bool:
    """A reason names one opened resource at most."""
    return all(fact != each and None in (fact.source, each.source) for each in told)
