"""Whose lists are compared: new learners' with active ones', and by background."""

from collections.abc import Iterator

import polars as pl

from ..etl.learners import BACKGROUND
from ..ontology import Label
from ..ontology.graph import Graph
from .bootstrap import FEWEST_LEARNERS
from .list_metrics import LIST
from .trial import Trial

FEWEST_OF_AN_ACTIVE_LEARNER = 5
"""Resources opened in the presentation, outside the hidden part."""
NOT_GIVEN = "not given"


def group_lists(trial: Trial, graph: Graph) -> Iterator[tuple[str, str, pl.DataFrame]]:
    """A grouping, one of its groups, and that group's lists. A group small enough to single someone out is left out."""
    lists = _with_activity(trial).join(_background(graph), on="learner", how="left")
    for grouping in ("activity", "gender", "age", "disability", "deprivation"):
        if lists[grouping].null_count() < len(lists):
            named = lists.select(*LIST, group=pl.col(grouping).cast(pl.String).fill_null(NOT_GIVEN)).sort("group")
            for (group,), members in without_the_small(named).group_by("group", maintain_order=True):
                yield grouping, group, members


def without_the_small(lists: pl.DataFrame) -> pl.DataFrame:
    """The next smallest group goes too if the few who are left out could be worked out from the others."""
    sizes = lists.group_by("group").agg(size=pl.col("learner").n_unique()).sort("size", "group")
    size = pl.col("size")
    before = size.cum_sum() - size
    shown = sizes.filter(size >= FEWEST_LEARNERS, (before == 0) | (before >= FEWEST_LEARNERS))
    return lists.join(shown, on="group", how="semi", maintain_order="left")


def _with_activity(trial: Trial) -> pl.DataFrame:
    parts = []
    for (presentation,), lists in trial.asked.group_by("presentation"):
        cohort = trial.bench.cohort(presentation, False)
        parts.append(lists.with_columns(opened=cohort.opened.sum(axis=1)[cohort.rows(lists["learner"].to_list())]))
    is_active = pl.col("opened") >= FEWEST_OF_AN_ACTIVE_LEARNER
    return pl.concat(parts).with_columns(activity=pl.when(is_active).then(pl.lit("active")).otherwise(pl.lit("new")))


def _background(graph: Graph) -> pl.DataFrame:
    disability = pl.col("disability").replace_strict({True: "yes", False: "no"}, default=None)
    learners = graph.nodes[Label.LEARNER].select(disability, "deprivation", learner="id")
    for grouping, link in (("gender", BACKGROUND["gender"]), ("age", BACKGROUND["age_band"])):
        named = graph.edges[link].join(graph.nodes[link.target], left_on="target", right_on="id")
        learners = learners.join(named.select(learner="source", **{grouping: "name"}), on="learner", how="left")
    return learners
