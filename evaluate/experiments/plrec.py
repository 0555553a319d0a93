"""The experiments of PLRec-KL."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from ...cypher.snapshot import pull_snapshot
from ...embed.plrec.styles import CLUSTER_COUNTS, NO_STYLE, Styles, fit_styles
from ...embed.plrec.trainer import learner_shares
from ...ontology import HAS_TYPE, INTERACTIONS, SUBMISSIONS, Label
from ...ontology.graph import Graph
from ...ontology.snapshot import Needs
from ...recommend.plrec.method import Plrec
from ...recommend.styles import StyleModel
from ..entrants import Entrant
from ..findings import Finding, Plot
from ..lab import Lab
from ..past import registrations
from ..plrec_variants import MatchedByWalks
from ..trial import Trial
from .comparisons import by_length, described, side_by_side

K = 20
LENGTHS = 5, 10, 15, 20, 25, 30
FIGURES = "precision", "recall", "f1"
RIVALS = "plrec", "arols", "usercf", "itemcf", "dnn", "popular"
PASS_MARK = 60


def run(lab: Lab) -> Iterator[Finding]:
    with lab.trial("random", of_lists=True) as trial:
        trial = _of_learners_who_pass(trial, lab.graph)
        rivals = {name: trial.ask(name, k=max(LENGTHS)) for name in RIVALS}
        with_styles = {count: trial.ask(entrant, k=max(LENGTHS)) for count, entrant in _with_each_count(trial)}
        by_walks = Entrant("plrec", lambda bench, cohort: MatchedByWalks(bench.database, bench.model("plrec"), cohort))
        ablations = {
            "plrec": rivals["plrec"],
            "no embedding": trial.ask(by_walks, k=max(LENGTHS)),
            "no styles": with_styles[1],
            "no matching": rivals["arols"],
        }
        for title, answers in (("Against other methods", rivals), ("Ablations", ablations)):
            table = side_by_side(trial, answers, K)
            yield Finding(f"{title}, at k = {K}", table, described(trial), Plot("bars", "method", FIGURES))
            yield by_length(f"{title}, by length", trial, answers, LENGTHS, FIGURES)
        yield Finding(
            f"By the number of styles, at k = {K}",
            pl.DataFrame({"styles": count} | trial.mark(each, K) for count, each in with_styles.items()),
            plot=Plot("lines", "styles", FIGURES),
        )
        yield from _clusterings(StyleModel.fetch(trial.bench.database))


def _of_learners_who_pass(trial: Trial, graph: Graph) -> Trial:
    """As the paper asks only about them. Where nobody has such marks, everyone is asked about."""
    marks = graph.edges[SUBMISSIONS].join(registrations(graph), left_on="source", right_on="id")
    passing = marks.group_by("learner").agg(pl.col("score").mean()).filter(pl.col("score") >= PASS_MARK)
    if not len(hidden := trial.hidden.join(passing, on="learner", how="semi", maintain_order="left")):
        return trial
    return replace(
        trial,
        hidden=hidden,
        description=f"{trial.description} Only learners with a mean mark of at least {PASS_MARK} count.",
    )


def _with_each_count(trial: Trial) -> Iterator[tuple[int, Entrant]]:
    """The styles are found again for each count, and the vectors kept."""
    model = trial.bench.model("plrec")
    snapshot = pull_snapshot(trial.bench.database, Needs({INTERACTIONS: ("clicks",), HAS_TYPE: ()}))
    shares = learner_shares(snapshot, model.settings["activity_types"])

    def entrant(styles: Styles) -> Entrant:
        classes = zip(snapshot.ids[Label.LEARNER].tolist(), styles.classify(shares), strict=True)
        style_of = {learner: str(styles.names[style]) for learner, style in classes if style != NO_STYLE}
        restyled = replace(model, arrays=styles.to_arrays())
        return Entrant("plrec", lambda bench, cohort: Plrec(bench.database, restyled, cohort, style_of))

    for count in (1, *CLUSTER_COUNTS):
        styles = fit_styles(shares, count, trial.bench.training.seed)
        if count == 1 or len(styles.names) == count:
            yield count, entrant(styles)


def _clusterings(model: StyleModel) -> Iterator[Finding]:
    styles, shares = model.styles, model.shares()
    if len(styles.sweep):
        scores = "silhouette", "Calinski-Harabasz"
        yield Finding(
            "Choosing the number of styles (figure 11)",
            pl.DataFrame(styles.sweep, ["styles", *scores], orient="row").cast({"styles": pl.Int64}),
            f"It chose {len(styles.names)}.",
            Plot("lines", "styles", scores),
        )
        points = pl.DataFrame(styles.flattened(shares), ["first_component", "second_component"], orient="row")
        yield Finding(
            "Learners by style (figure 12)",
            points.with_columns(style=styles.names[styles.classify(shares)]),
            plot=Plot("points", "first_component", ["second_component"], series="style"),
            printed=False,
        )
