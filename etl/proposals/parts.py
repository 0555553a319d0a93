"""What a proposal is made from, and what it holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ...ontology import Label
from .terms import Term

Contents = dict[tuple[Label, str], list[Term]]


class Part(NamedTuple):
    """A chapter, a resource or an exercise."""

    label: Label
    id: str
    title: str
    text: str
    chapter: str | None
    is_ordered: bool
    topics: Sequence[str]
    requires: Sequence[str]
    is_supplied: bool
    """With knowledge points."""


@dataclass
class Proposal:
    names: dict[Term, str] = field(default_factory=dict)
    contents: Contents = field(default_factory=dict)
    order: set[tuple[Term, Term]] = field(default_factory=set)
    adopted: dict[Term, str] = field(default_factory=dict)
    """The terms that are titles of the user's own knowledge points, with their ids."""
