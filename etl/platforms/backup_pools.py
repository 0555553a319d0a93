"""The pools from which a Moodle quiz draws random questions, in each of the ways that a backup stores them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from typing import Any, NamedTuple

from .markup import Element, value, values

JOIN_NONE, JOIN_ANY, JOIN_ALL = "0", "1", "2"
"""Moodle's codes for how a filter combines its values."""


class Pool(NamedTuple):
    categories: frozenset[str] | None = None
    """None means every category."""
    includes_subcategories: bool = False
    tags: frozenset[str] = frozenset()
    tag_join: str = JOIN_ALL
    is_exact: bool = True
    """False if Moodle applies further filters, so that the real pool is a subset of this one."""

    def matches_tags(self, tags: Set[str]) -> bool:
        if self.tag_join == JOIN_ANY:
            return not self.tags or not self.tags.isdisjoint(tags)
        return self.tags.isdisjoint(tags) if self.tag_join == JOIN_NONE else self.tags <= tags

    def list_categories(self, parents: Mapping[str, str | None]) -> set[str]:
        """`parents` has every category's id, with that of its parent."""
        categories = set(parents if self.categories is None else self.categories)
        children = defaultdict(list)
        for category, parent in parents.items():
            children[parent].append(category)
        pending = list(categories) if self.includes_subcategories else []
        while pending:
            descendants = children.pop(pending.pop(), [])
            categories.update(descendants)
            pending += descendants
        return categories


def read_slot_pool(slot: Element) -> Pool | None:
    """Return the pool of a `question_instance` from Moodle 3.5 or later, or None if the slot is not random."""
    if (reference := slot.find("question_set_reference")) is not None:
        try:
            return _parse_filter(json.loads(value(reference, "filtercondition") or ""))
        except ValueError, LookupError, TypeError, AttributeError, RecursionError:
            return Pool(is_exact=False)
    if category := value(slot, "questioncategoryid"):
        return Pool(
            _to_ids([category]), value(slot, "includingsubcategories") == "1", _to_ids(values(slot, ".//tagid"))
        )
    return None


def _parse_filter(condition: dict[str, Any]) -> Pool:
    if "filter" not in condition:  # Moodle 4.0 to 4.2, where a tag is "ID,NAME"
        tags = (tag.partition(",")[0] for tag in condition.get("tags") or ())
        return Pool(
            _to_ids([condition["questioncategoryid"]]), _to_flag(condition.get("includingsubcategories")), _to_ids(tags)
        )
    filters = condition["filter"]
    category, tags = filters["category"], filters.get("qtagids", {})
    if str(category.get("jointype")) == JOIN_NONE or str(condition.get("jointype", JOIN_ALL)) != JOIN_ALL:
        return Pool(is_exact=False)
    return Pool(
        _to_ids(category["values"]),
        _to_flag((category.get("filteroptions") or category).get("includesubcategories")),
        _to_ids(tags.get("values", ())),
        str(tags.get("jointype", JOIN_ALL)),
        # The filter on hidden questions is the bank's default, and those are never offered.
        is_exact=filters.keys() <= {"category", "qtagids", "hidden"},
    )


def _to_ids(ids: Iterable[object]) -> frozenset[str]:
    return frozenset(str(id) for id in ids if id)


def _to_flag(setting: object) -> bool:
    """As PHP casts to a boolean."""
    return bool(setting) and setting != "0"
