"""The papers' experiments, on the sample. Its learners are simulated with five styles, and prefer video or text."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
from cohorts import cohort_of
from support import BRIEF, empty
from trials import trials_in

from learngraph.cypher.embedded.java import VERSION
from learngraph.embed.options import Training
from learngraph.evaluate import plrec_variants
from learngraph.evaluate.experiments import lkga, multiscale, plrec, run_experiment, transd
from learngraph.evaluate.lab import Lab
from learngraph.evaluate.page import write_page


@pytest.fixture(scope="module")
def tables(trained, running, tmp_path_factory):
    """Runs an experiment and gives its tables by title. All share one trial, and so its models."""
    lab = Lab(trained.database, Training("cpu", **BRIEF))
    with (
        empty(running(VERSION)) as host,
        trials_in(host),
        lab.trial("random") as trial,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(Lab, "trial", lambda *_, **__: nullcontext(trial))

        def run(name, **changes):
            report = run_experiment(name, replace(lab, **changes))
            write_page(report, tmp_path_factory.mktemp("report") / "page.html")
            return {finding.title: finding.table for finding in report.findings}

        yield run


def test_plrec_finds_that_the_samples_styles_help(tables, monkeypatch):
    monkeypatch.setattr(plrec, "LENGTHS", (5, 30))
    found = tables("plrec")
    ndcg = dict(found["Ablations, at k = 20"].select("method", "ndcg").rows())
    by_count = dict(found["By the number of styles, at k = 20"].select("styles", "ndcg").rows())
    assert (by_count[1], by_count[5]) == (ndcg["no styles"], ndcg["plrec"])
    assert ndcg["plrec"] > ndcg["no styles"] + 0.05
    for _, rows in found["Against other methods, by length"].group_by("method"):
        assert rows["recall"].is_sorted()
        assert rows["recall"][-1] > 30 / 72


def test_transd_sweeps_alpha_over_resources_and_chapters(tables, monkeypatch):
    monkeypatch.setattr(transd, "LENGTHS", (1, 20))
    monkeypatch.setattr(transd, "ALPHAS", (0, 0.6, 1))
    found = tables("transd")
    for items, k in (("Resources", 16), ("Chapters", 3)):
        parts = found[f"{items}: each part alone and the fusion, at k = {k} (table 4)"]
        sweep = found[f"{items}: the share of item CF, at k = {k} (table 3)"]
        assert sweep.filter(dominant="text", alpha=0.6)["f1"].item() == parts.filter(method="fusion, text")["f1"].item()
        assert sweep["ndcg"].n_unique() > 2


def test_lkga_runs_on_the_graph_too(tables, monkeypatch):
    monkeypatch.setattr(lkga, "ABLATIONS", {"LKGA": {}})
    monkeypatch.setattr(lkga, "SWEEPS", {"hops": ("Depth", (3, 1))})
    found = tables("lkga")
    usual, shallow = found["Depth"]["ndcg"]
    assert found["Against baselines (table 2)"].filter(method="LKGA")["ndcg"].item() == usual != shallow


def test_multiscale_sets_each_ablation_and_the_unopened_resources_apart(tables, monkeypatch):
    monkeypatch.setattr(multiscale, "LENGTHS", (1, 20))
    found = tables("multiscale", split="random")
    ndcg = dict(found["Ablations, at k = 10"].select("method", "ndcg").rows())
    assert ndcg.pop("no shortlist") == ndcg["multiscale"]  # the sample has fewer resources than a shortlist
    assert len(set(ndcg.values())) == 6
    assert found["Resources that nobody has opened, at k = 10"]["ndcg"].n_unique() == 8


def test_walks_match_the_learners_who_share_the_rarer_resources():
    # From l0, half of the first hop goes through a, to one of two, and half through b, to one of four.
    cohort = cohort_of("ab", "ac", "bd", "bd", "bd")
    matches = plrec_variants.match_by_walks(cohort, ["l0", "newcomer"], 1)
    assert matches.support.tolist() == [[1, 0, 1, 0], [2, 4, 1, 3]]
    assert np.array_equal(matches.similar, [True, False])
