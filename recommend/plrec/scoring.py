"""PLRec-KL's ranking and reasons, from arrays alone. One learner and all learners both come this way."""

from collections.abc import Sequence

import numpy as np

from ...embed.plrec.style_features import click_shares
from ...embed.plrec.styles import NO_STYLE, OUTLIER_DEVIATIONS, Styles
from ...ontology.model import Model
from .. import ranking
from ..cohort import Cohort
from ..reasons import FEWEST_TO_COUNT, NOTHING_TO_TELL, peers
from ..results import Pick, Request
from .association import Association
from .matching import Matches


class PlrecScorer:
    def __init__(self, model: Model, cohort: Cohort, trained_styles: dict[str, str]) -> None:
        self.cohort = cohort
        styles = Styles.from_arrays(model.arrays)
        self._names: list[str] = styles.names.tolist()
        # Learners who came after training are classed by their clicks here, unless they are like no style.
        types = [resource.type for resource in cohort.resources]
        shares = click_shares(cohort.clicks, types, model.settings["activity_types"])
        self._style = styles.classify(shares, within=OUTLIER_DEVIATIONS)
        self._style[cohort.rows(list(trained_styles))] = [self._names.index(name) for name in trained_styles.values()]
        # Rules from a handful of learners are noise, so a style that rare here uses the whole cohort's.
        rare = np.flatnonzero(np.bincount(self._style[self._style != NO_STYLE]) < FEWEST_TO_COUNT)
        self._style[np.isin(self._style, rare) | (len(self._names) == 1)] = NO_STYLE
        self._associations: dict[int, Association] = {}

    def rank(self, learners: Sequence[str], matches: Matches, request: Request) -> list[list[Pick]]:
        """Candidates, which a matched learner opened, by interest; then the rest, with a score of 0.

        A learner with no activity has no interests yet, and is scored by the share of matched learners instead.
        """
        rows = self.cohort.rows(learners)
        opened = self.cohort.opened[rows].toarray() > 0
        interest = np.zeros(opened.shape)
        for style in np.unique(self._style[rows]):
            members = self._style[rows] == style
            interest[members] = self._association(style).interest(self.cohort.opened[rows[members]])
        share = matches.support / np.maximum(matches.matched, 1)[:, None]
        scores = np.where(opened.any(axis=1, keepdims=True), interest * (share > 0), share)

        def explain(at: int, picks: np.ndarray) -> list[str]:
            return self._reasons(rows[at], picks, interest[at], Matches(*(part[at] for part in matches)))

        return ranking.rank(self.cohort, learners, scores, request, explain, (share, interest))

    def _association(self, style: int) -> Association:
        if style not in self._associations:
            group = self.cohort.opened if style == NO_STYLE else self.cohort.opened[self._style == style]
            self._associations[style] = Association(group)
        return self._associations[style]

    def _reasons(self, row: int, picks: np.ndarray, interest: np.ndarray, match: Matches) -> list[str]:
        style, opened = self._style[row], self.cohort.opened[[row]].indices
        shares = [peers(int(support), int(match.matched), bool(match.similar)) for support in match.support[picks]]
        if not len(opened):
            return [f"You have not opened any resource of this course yet. {each}" for each in shares]
        association = self._association(style)
        group = "learners" if style == NO_STYLE else f"learners with your {self._names[style]} style"
        reasons = []
        for pick, source, both, each in zip(picks, *association.strongest(opened, picks), shares, strict=True):
            title = self.cohort.resources[source].title
            if not interest[pick] or both < FEWEST_TO_COUNT:
                reasons.append(each)
            else:
                confidence = both / association.openers[source]
                link = f"You opened “{title}”, and {confidence:.0%} of the {group} who did also opened this."
                reasons.append(link if each == NOTHING_TO_TELL else f"{link} {each}")
        return reasons
