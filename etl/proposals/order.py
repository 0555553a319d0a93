"""Which proposed knowledge points come before which."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...ontology import Label
from .parts import Contents, Part
from .terms import Term

MOST_PREREQUISITES = 2


def prerequisites(chapters: Sequence[Part], items: Sequence[Part], contents: Contents) -> set[tuple[Term, Term]]:
    """Each pair goes from an earlier first mention to a later one, so there is no cycle."""
    members: dict[str | None, list[Part]] = {}
    for item in items:
        members.setdefault(item.chapter, []).append(item)
    course = [part for chapter in chapters for part in (chapter, *members.get(chapter.id, ()))] + members.get(None, [])
    first: dict[Term, int] = {}
    pairs = set(_between_chapters(chapters, contents))
    for at, part in enumerate(each for each in course if each.is_ordered):
        own = contents.get((part.label, part.id), [])
        # What is used where a term is brought in is taken to be needed for it.
        earlier = sorted((term for term in own if term in first), key=first.__getitem__)[-MOST_PREREQUISITES:]
        pairs |= {(before, term) for term in own if term not in first for before in earlier}
        first |= {term: at for term in own if term not in first}
    return {(before, after) for before, after in pairs if first.get(before, len(course)) < first.get(after, 0)}


def _between_chapters(chapters: Sequence[Part], contents: Contents) -> Iterator[tuple[Term, Term]]:
    """The prerequisites that the source states or, if it states none, the order of the chapters."""
    subjects = {each.id: own[0] for each in chapters if (own := contents.get((Label.CHAPTER, each.id)))}
    stated = [(earlier, each.id) for each in chapters for earlier in each.requires]
    for before, after in stated or pairwise(each.id for each in chapters if each.id in subjects and each.is_ordered):
        if before in subjects and after in subjects:
            yield subjects[before], subjects[after]
