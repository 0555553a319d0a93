"""Conditions under which one learner may open a resource or practise an exercise, stored as JSON.

| condition | holds if |
|---|---|
| `true`, `false` | always, never |
| `null` | unknown: the source has a condition that learngraph cannot evaluate |
| `{"all": [...]}`, `{"any": [...]}`, `{"not": condition}` | as in three-valued logic |
| `{"from": SECONDS}` | the reference time is that Unix time or later |
| `{"group": NAME}` | the registration's `groups` include it; unknown if it has no `groups` |
| `{"opened": RESOURCE}` | the learner has an event on it |
| `{"completion": RESOURCE, "states": [...]}` | the learner's state is among them; unknown if none is stored |
| `{"grade": ASSESSMENT, "min": X, "max": Y}` | X <= score < Y; either may be absent; unknown if no such assessment |

An item is offered only if its condition is known to hold.
"""

import json
import math
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..arguments import normalize_id

type Condition = bool | dict[str, Any] | None

COMPLETION_STATES = "incomplete", "complete", "pass", "fail"
NO_GROUP = "none"
"""An entry in the `groups` of a learner who is known to be in no group."""
MAX_DEPTH = 32


@dataclass(frozen=True)
class LearnerState:
    """What conditions test. With the defaults, only conditions on time can be evaluated."""

    groups: Collection[str] | None = None
    opened: Collection[str] | None = None
    completions: Mapping[str, str] = field(default_factory=dict)
    """The stored completion states, by resource."""
    scores: Mapping[str, float | None] = field(default_factory=dict)
    """By assessment that exists. None means that the learner has no score."""


def normalize_restriction(text: str, prefix: str) -> str | None:
    """Return `text` as canonical JSON with `prefix` before each id, or None if it is not a valid condition."""
    try:
        return json.dumps(_prefix_ids(json.loads(text), prefix, 0), ensure_ascii=False, sort_keys=True)
    except (ValueError, RecursionError):
        return None


def _prefix_ids(condition: Any, prefix: str, depth: int) -> Condition:
    match condition:
        case None | bool():
            return condition
        case dict() if depth > MAX_DEPTH:
            pass
        case {"all": [*operands], **rest} | {"any": [*operands], **rest} if not rest:
            return {key: [_prefix_ids(operand, prefix, depth + 1) for operand in operands] for key in condition}
        case {"not": operand, **rest} if not rest:
            return {"not": _prefix_ids(operand, prefix, depth + 1)}
        case {"from": int(), **rest} | {"group": str(), **rest} if not rest:
            return condition
        case {"opened": str(id), **rest} if not rest:
            return {"opened": prefix + normalize_id(id)}
        case {"completion": str(id), "states": [*states], **rest} if not rest:
            if all(state in COMPLETION_STATES for state in states):
                return condition | {"completion": prefix + normalize_id(id)}
        case {"grade": str(id), **bounds} if bounds.keys() <= {"min", "max"}:
            if all(isinstance(bound, int | float) for bound in bounds.values()):
                return condition | {"grade": prefix + normalize_id(id)}
    raise ValueError("invalid condition")


def evaluate_condition(condition: Condition, state: LearnerState, reference_time: float) -> bool | None:
    """Return whether `condition` holds in Kleene's three-valued logic, where None is unknown."""
    match condition:
        case bool():
            return condition
        case {"all": operands} | {"any": operands}:
            decisive_value = "any" in condition
            values = {evaluate_condition(operand, state, reference_time) for operand in operands}
            return decisive_value if decisive_value in values else None if None in values else not decisive_value
        case {"not": operand}:
            value = evaluate_condition(operand, state, reference_time)
            return None if value is None else not value
        case {"from": seconds}:
            return reference_time >= seconds
        case {"group": name} if state.groups is not None:
            return name in state.groups
        case {"opened": resource} if state.opened is not None:
            return resource in state.opened
        case {"completion": resource, "states": states} if resource in state.completions:
            return state.completions[resource] in states
        case {"grade": assessment} if assessment in state.scores:
            score = state.scores[assessment]
            return score is not None and condition.get("min", -math.inf) <= score < condition.get("max", math.inf)
    return None


def parse_restriction(text: str | None) -> Condition:
    """Parse a stored restriction. No restriction is True, and an invalid one is unknown."""
    return True if text is None else json.loads(normalize_restriction(text, "") or "null")


def find_operands(condition: Condition, key: str) -> Iterator[Any]:
    """Yield the value of `key` in each leaf of `condition` that has it."""
    match condition:
        case {"all": operands} | {"any": operands}:
            for operand in operands:
                yield from find_operands(operand, key)
        case {"not": operand}:
            yield from find_operands(operand, key)
        case dict() if key in condition:
            yield condition[key]
