"""Training `multiscale`: vocabularies, word2vec, the network, and a vector for each resource and active learner."""

from collections.abc import Sequence

import numpy as np

from ...errors import UnsupportedError
from ...ontology import Label
from ...ontology.model import Trained, Vectors
from ...ontology.snapshot import Needs, Snapshot
from ...progress import step
from ..device import pick_device, seeded
from ..options import Training
from ..words import centred
from .data import NEEDS, describe_learners, describe_resources, histories
from .descriptions import MOST_WORDS, Bags, Description
from .settings import VECTORS
from .vocabulary import Vocabulary

FEWEST_LEARNERS = 5
"""To have an attribute's value. A rarer one would get an embedding that is nearly one person's own."""
WORD_WIDTH = 32
STEPS_A_PRESENTATION, MOST_STEPS = 100, 4_000
"""Between these, there is a step for each opened resource."""


def needs(training: Training) -> Needs:
    return NEEDS


def train(snapshot: Snapshot, training: Training) -> Trained:
    settings = training.multiscale
    activity = list(histories(snapshot, settings.by_time, np.random.default_rng(training.seed)))
    if not activity:
        raise UnsupportedError("learners have not opened two resources of any one presentation")
    from .fitting import fit  # Here, because torch takes seconds to import.
    from .model import MultiscaleModel

    learners, resources = describe_learners(snapshot), describe_resources(snapshot)
    # The others stay out of training: it would only learn that nobody opens them, and so bury whatever is new.
    opened = [resources[at] for at in np.unique(np.concatenate([each.resources for each in activity]))]
    active = np.unique(np.concatenate([each.learners for each in activity]))
    model = MultiscaleModel(
        settings,
        Vocabulary.of([learners[at] for at in active] if settings.attributes else [], FEWEST_LEARNERS),
        Vocabulary.of([each.attributes() if settings.attributes else {"id": [each.id]} for each in opened]),
        *_texts_and_words(resources if settings.text else [], opened, training),
    )
    steps = settings.steps or min(max(len(opened), STEPS_A_PRESENTATION * len(activity)), MOST_STEPS)
    with seeded(training.seed, device := pick_device(training.device)):
        model.network.to(device)
        runs = [model.run(each, learners, resources) for each in activity]
        losses = fit(model.network, runs, steps).numpy()

    sums = np.zeros((len(learners), settings.dimension))
    for each, run in zip(activity, runs, strict=True):
        sums[each.learners] += model.learner_vectors(run)
    active = np.flatnonzero(sums.any(axis=1))
    return Trained(
        model.stored(training.seed, losses),
        vector_property=VECTORS,
        vectors={
            Label.RESOURCE: Vectors(snapshot.ids[Label.RESOURCE], model.resource_vectors(resources)),
            Label.LEARNER: Vectors(snapshot.ids[Label.LEARNER][active], sums[active]),
        },
        summary=f"vectors on {len(resources):,} resources and {len(active):,} learners, "
        f"after {steps:,} steps; words known: {len(model.words):,}",
    )


def _texts_and_words(
    resources: Sequence[Description], opened: Sequence[Description], training: Training
) -> tuple[list[str], list[str], np.ndarray]:
    """The kinds of text that the network can learn from, the words of all resources, and their vectors."""
    written: dict[str, Bags] = {each.id: each.words() for each in resources}
    texts = [part for part in MOST_WORDS if written and any(written[each.id][part] for each in opened)]
    if not texts:
        return [], [], np.zeros((0, WORD_WIDTH), np.float32)
    from ..word2vec import train_word2vec  # Here, because torch takes seconds to import.

    with step("Learning words"):
        sentences = dict.fromkeys(tuple(text) for bags in written.values() for text in bags.values() if text)
        vectors = train_word2vec(list(sentences), WORD_WIDTH, training.seed, training.device)
    return texts, list(vectors.index_of), centred(vectors.vectors)
