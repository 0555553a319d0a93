"""Constructors that keep restrictions small, and the availability columns of resources and exercises."""

import json
import math
from collections.abc import Iterable
from typing import Any

from ...ontology.restrictions import Condition
from ...ontology.schema import NO_TIME

MAX_TIMESTAMP = 9_999_999_999


def combine_all(operands: Iterable[Condition]) -> Condition:
    return _combine("all", operands, identity=True)


def combine_any(operands: Iterable[Condition]) -> Condition:
    return _combine("any", operands, identity=False)


def negate_condition(condition: Condition) -> Condition:
    match condition:
        case None:
            return None
        case bool():
            return not condition
        case {"not": operand}:
            return operand
    return {"not": condition}


def build_window(opens: int = NO_TIME, closes: int = NO_TIME) -> Condition:
    """Return the condition `opens <= now < closes`. `NO_TIME` omits a bound."""
    return combine_all([build_start(opens), closes == NO_TIME or negate_condition(build_start(closes))])


def build_start(timestamp: int) -> Condition:
    return timestamp <= 0 or {"from": min(timestamp, MAX_TIMESTAMP)}


def build_resource_columns(condition: Condition, is_hidden: bool) -> dict[str, Any]:
    """Return `hidden`, `opens`, `closes` and `restriction`. Each is explicit, so that it lifts a stored value.

    `opens` and `closes` bound the times at which `condition` can hold. `restriction` omits the dates that they imply.
    """
    opens, closes = _compute_time_bounds(condition)
    remainder = combine_all(operand for operand in _get_operands("all", condition) if not _is_date(operand))
    return {
        "hidden": is_hidden,
        "opens": opens,
        "closes": NO_TIME if closes == math.inf else closes,
        "restriction": json.dumps(remainder),
    }


def build_exercise_columns(condition: Condition) -> dict[str, Any]:
    """Return `hidden` and `restriction`. An exercise is hidden if `condition` can never hold."""
    return {"hidden": condition is False, "restriction": json.dumps(condition is False or condition)}


def _combine(operator: str, operands: Iterable[Condition], identity: bool) -> Condition:
    flattened = [inner for operand in operands for inner in _get_operands(operator, operand) if inner is not identity]
    distinct = list({repr(operand): operand for operand in flattened}.values())
    if (not identity) in distinct:
        return not identity
    return {operator: distinct} if len(distinct) > 1 else distinct[0] if distinct else identity


def _get_operands(operator: str, condition: Condition) -> list[Condition]:
    return condition[operator] if isinstance(condition, dict) and operator in condition else [condition]


def _is_date(condition: Condition) -> bool:
    return isinstance(condition, dict) and "from" in condition.get("not", condition)


def _compute_time_bounds(condition: Condition) -> tuple[int, float]:
    match condition:
        case {"from": timestamp}:
            return timestamp, math.inf
        case {"not": {"from": timestamp}}:
            return NO_TIME, timestamp
        case {"all": operands}:
            starts, ends = zip(*map(_compute_time_bounds, operands), strict=True)
            return max(starts), min(ends)
        case {"any": operands}:
            starts, ends = zip(*map(_compute_time_bounds, operands), strict=True)
            return min(starts), max(ends)
    return NO_TIME, math.inf
