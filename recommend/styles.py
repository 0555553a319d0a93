"""Learning styles, and where learners stand among them now. No learner's shares are stored."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..cypher.database import Database
from ..cypher.library import query
from ..cypher.models import fetch_model
from ..embed.plrec.style_features import FEATURES, click_shares
from ..embed.plrec.styles import SAMPLE, Styles
from ..errors import NotReadyError
from ..ontology import Label
from .results import LearningStyle


class StyleModel(NamedTuple):
    database: Database
    styles: Styles
    feature_of: dict[str, str]

    @classmethod
    def fetch(cls, database: Database) -> StyleModel:
        model = fetch_model(database, "plrec")
        return cls(database, Styles.from_arrays(model.arrays), model.settings["activity_types"])

    def listed(self) -> list[LearningStyle]:
        if not len(self.styles.names):
            raise NotReadyError(
                "There are no learning styles, as no clicks are on resources of a known type. "
                "Give resources a type, and map your own types with `learngraph embed --activity-types FILE`."
            )
        columns = self.styles.names.tolist(), self.styles.sizes.tolist(), self.styles.centroids.tolist()
        return [
            LearningStyle(name, size, dict(zip(FEATURES, shares, strict=True)))
            for name, size, shares in zip(*columns, strict=True)
        ]

    def shares(self, learners: Sequence[str] | None = None) -> np.ndarray:
        """Of those with clicks that count, from at most `SAMPLE` of these learners or of all."""
        if learners is None:
            [[[learners]]] = self.database.read(query("graph/all_nodes", label=Label.LEARNER), values=["id"], times=[])
        chosen, types = np.random.default_rng(0).permutation(sorted(learners or ()))[:SAMPLE], list(self.feature_of)
        column_of, clicks = {kind: at for at, kind in enumerate(types)}, np.zeros((len(chosen), len(types)))
        for row, kind, count in self.database.read(query("recommend/clicks"), learners=chosen.tolist(), types=types):
            clicks[row, column_of[kind]] = count
        shares = click_shares(sparse.csr_array(clicks), types, self.feature_of)
        return shares[shares.any(axis=1)]
