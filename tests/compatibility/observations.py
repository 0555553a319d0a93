"""What the format fixtures record of a graph. It uses only the documented API, so that every release can run it."""

from pathlib import Path

FIXTURES = Path(__file__).with_name("format-1")
MODELS = "plrec", "transd", "lkga", "multiscale", "gcn", "default"
BASELINES = "popular", "trending", "usercf", "itemcf", "ease"
LEARNERS = "s122", "s202"
FORGOTTEN_LEARNER = "s132"
ADDRESS = "reader@example.org"
"""A learner of the course that comes from xAPI, who is stored under a pseudonym."""


def count_elements(graph):
    status = graph.status()
    [totals] = graph.cypher(
        "MATCH ()-[e:INTERACTED_WITH|ANSWERED]->() RETURN sum(e.clicks) AS clicks, sum(e.attempts) AS attempts"
    )
    return dict(status.nodes) | dict(status.edges) | totals


def collect_lists(graph, methods):
    """Return each method's top five for each of `LEARNERS`, as scores by resource id in rank order."""
    return {
        f"{method} {learner}": {row.resource: row.score for row in graph.recommend(learner, 5, method=method)}
        for method in methods
        for learner in LEARNERS
    }


def collect_model_outputs(graph):
    return collect_lists(graph, MODELS) | {
        "mastery": {row.exercise: row.probability for row in graph.mastery(LEARNERS[0])},
        "similar": {row.id: row.similarity for row in graph.similar("resource", "picturing-lists", 5)},
        "styles": {style.name: style.learners for style in graph.styles()},
    }
