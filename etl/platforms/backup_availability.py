"""Translation of Moodle's availability trees into restrictions. What cannot be evaluated becomes None."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...ontology.restrictions import NO_GROUP, Condition
from .backup_activities import Activity
from .backup_grades import GradeItem
from .backup_outline import Module, Scope
from .backup_people import Groups
from .conditions import build_start, combine_all, combine_any, negate_condition
from .markup import value

MAX_TREE_DEPTH = 20
"""Leaves room below the limit of `ontology.restrictions` for the conditions that wrap a tree."""
MAX_PERCENTAGE = 1e9
PREVIOUS_ACTIVITY = "-1"
EXPECTED_STATES = {"0": ["incomplete", "fail"], "1": ["complete", "pass"], "2": ["pass"], "3": ["fail"]}
"""The completion states that satisfy each value of a condition's `e`."""


@dataclass
class AvailabilityTranslator:
    activities: Mapping[str, Activity]
    grade_items: Mapping[str, GradeItem]
    groups: Groups
    is_partial: bool
    referenced_modules: set[str] = field(default_factory=set)
    referenced_grade_items: set[str] = field(default_factory=set)
    unknown_count: int = 0

    def translate_module(self, module: Module) -> Condition:
        """Return the condition of `module`'s tree and of those of the sections around it."""
        return combine_all(map(self._translate_scope, module.scopes))

    def _translate_scope(self, scope: Scope) -> Condition:
        if not (text := value(scope.element, "availability") or value(scope.element, "availabilityjson")):
            return True
        try:
            tree = json.loads(text)
        except ValueError, RecursionError:
            tree = None
        return self._translate_node(tree, scope, is_negated=False, depth=0)

    def _translate_node(self, node: Any, scope: Scope, is_negated: bool, depth: int) -> Condition:
        """Negation is pushed down to the leaves as Moodle does it, because two kinds of node ignore it."""
        match node:
            case {"op": "&" | "|" | "!&" | "!|" as operator, "c": list(children)} if depth < MAX_TREE_DEPTH:
                is_negated ^= operator.startswith("!")
                combine = combine_all if operator.endswith("&") != is_negated else combine_any
                return not children or combine(
                    self._translate_node(child, scope, is_negated, depth + 1) for child in children
                )
            case {"type": "completion", "cm": int() | str() as module, "e": state} if str(state) in EXPECTED_STATES:
                module = scope.previous_module if str(module) == PREVIOUS_ACTIVITY else str(module)
                if self.is_partial and str(node["cm"]) == PREVIOUS_ACTIVITY:
                    condition = None
                elif module is None or self._is_deleted(module):
                    return False
                else:
                    condition = self._translate_completion(module, str(state))
            case _:
                condition = self._translate_leaf(node, scope)
        self.unknown_count += condition is None
        return negate_condition(condition) if is_negated else condition

    def _translate_leaf(self, node: Any, scope: Scope) -> Condition:
        match node:
            case {"type": "date", "d": ">=", "t": int(timestamp)}:
                return build_start(timestamp)
            case {"type": "date", "d": "<", "t": int(timestamp)}:
                return negate_condition(build_start(timestamp))
            case {"type": "group"} if not node.get("id"):
                return negate_condition({"group": NO_GROUP})
            case {"type": "group", "id": int(group)}:
                return self.groups.build_condition(str(group))
            case {"type": "grouping", "id": int(grouping)}:
                return self.groups.build_grouping_condition(str(grouping))
            case {"type": "grouping", "activity": True}:
                return self.groups.build_grouping_condition(value(scope.element, "groupingid"))
            case {"type": "grade", "id": int(item)} if str(item) in self.grade_items:
                percentages = {name: node[name] for name in ("min", "max") if name in node}
                if all(
                    isinstance(bound, int | float) and abs(bound) < MAX_PERCENTAGE for bound in percentages.values()
                ):
                    self.referenced_grade_items.add(str(item))
                    return self.grade_items[str(item)].build_condition(percentages)
        return None

    def _translate_completion(self, module: str, expected_state: str) -> Condition:
        self.referenced_modules.add(module)
        if expected_state in ("0", "1") and module in self.activities and self.activities[module].is_completed_by_view:
            is_complete = combine_any([{"completion": module, "states": EXPECTED_STATES["1"]}, {"opened": module}])
            return is_complete if expected_state == "1" else negate_condition(is_complete)
        return {"completion": module, "states": EXPECTED_STATES[expected_state]}

    def _is_deleted(self, module: str) -> bool:
        if module not in self.activities:
            return not self.is_partial
        return value(self.activities[module].module.settings, "deletioninprogress") == "1"
