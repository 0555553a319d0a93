"""What a reader is told in place of a list."""

from collections.abc import Sequence

from .results import Request, Resource


def not_yet(learner: str, presentation: str) -> str:
    return f"{learner} had not yet registered for {presentation}."


def within(request: Request) -> str:
    return f" in {request.place}" if request.place else ""


def why_empty(who: str, presentation: str, resources: Sequence[Resource], request: Request) -> str:
    if not resources and request.chapters:
        return f"{presentation} has no chapters to recommend. Give its resources a chapter."
    if not resources:
        return f"{presentation} has no resources to recommend. Load a resources or events table for it."
    of_type = f" of type {' or '.join(request.types)}" if request.types else ""
    if not any(map(request.wants, resources)):
        return f"{presentation} has no resource{of_type}."
    if not any(each.available for each in resources if request.wants(each)):
        return f"Every resource{of_type} in {presentation} is closed, or not open yet."
    if request.get_access(who).restricted:
        return f"All{of_type} that {who} has not opened or finished in {presentation} is restricted or unavailable."
    return f"{who} has opened all{of_type} that is available in {presentation}. Add --revisit to rank it again."
