"""What two items have in common in the course graph, in words."""

from ..embed.alignment import canonical
from ..ontology import Label
from .outline import Outline

Traits = dict[tuple[Label, str], str]
"""What an item may have in common with another, each with the words that say so after "Both"."""


def traits_of(outline: Outline) -> list[Traits]:
    traits = [covering(points) for points in outline.points]
    for own, chapter in zip(traits, outline.chapters, strict=True):
        if chapter:
            own[Label.CHAPTER, chapter] = f"are in “{outline.chapter_titles[chapter]}”"
    return traits


def in_common(ours: Traits, theirs: Traits) -> str:
    """A sentence, which is empty if they share nothing."""
    # Keyed by kind, so that one knowledge point is named however many are shared.
    shared = {kind: ours[kind, key] for kind, key in ours if (kind, key) in theirs}
    return f"Both {' and '.join(shared.values())}." if shared else ""


def covering(points: list[str]) -> Traits:
    return {(Label.KNOWLEDGE_POINT, canonical(name)): f"cover “{name}”" for name in points}
