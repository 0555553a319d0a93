"""A learner's standing, with chances that are given and not estimated."""

from learngraph.recommend.gcn.standing import Exercise, Prospect, Standing


def standing(**exercises):
    """Each exercise has a knowledge point, a chance, and whether it was solved."""
    return Standing(
        "a", [Prospect(Exercise(id, id, {point: point}), *rest) for id, (point, *rest) in sorted(exercises.items())]
    )
