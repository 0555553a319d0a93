"""Whole evaluations of the sample."""

import shutil
from datetime import date

import polars as pl
import pytest
from support import BRIEF, empty, environment, rows, run
from trials import trials_in
from typer.testing import CliRunner

from learngraph import InputError
from learngraph.app.cli import app
from learngraph.cypher.bookkeeping import read_state
from learngraph.cypher.embedded.java import VERSION
from learngraph.cypher.embedded.server import Server
from learngraph.recommend.methods import METHODS

CUT = date(2026, 2, 23)
BASELINES = {"popular", "trending", "usercf", "itemcf", "ease", "arols", "dnn"}


@pytest.fixture(scope="module")
def evaluation(trained, running):
    state = read_state(trained.database)
    with empty(running(VERSION)) as host, trials_in(host):
        found = trained.evaluate(cut=CUT, device="cpu", **BRIEF)
    assert read_state(trained.database) == state, "the graph or its models changed"
    return found


def test_change_the_future_and_every_answer_stays_the_same(evaluation, graph, sample, tmp_path):
    folder = shutil.copytree(sample, tmp_path / "changed")

    def change(table, time="time", **columns):
        given = pl.read_csv(folder / f"{table}.csv", infer_schema=False)
        is_later = pl.col(time) >= str(CUT) if time else pl.col("presentation") == "2026-spring"
        given.with_columns(
            pl.when(is_later).then(value).otherwise(name).alias(name) for name, value in columns.items()
        ).write_csv(folder / f"{table}.csv")

    change("events", resource=pl.col("resource").shuffle(0), clicks=pl.lit("99"), progress=pl.lit("0.1"))
    change("answers", exercise=pl.col("exercise").shuffle(0), correct=pl.lit("0"))
    change("submissions", score=pl.lit("1"))
    change("enrolments", "withdrawn", withdrawn=pl.lit("2026-03-29"))
    change("enrolments", None, result=pl.lit("Fail"))
    graph.etl(folder)
    with trials_in(graph):
        other = graph.evaluate(cut=CUT, device="cpu", **BRIEF)

    assert not other.hidden.equals(evaluation.hidden)
    asked_twice = list(set(other.hidden["learner"]) & set(evaluation.hidden["learner"]))
    assert len(asked_twice) > 50
    one, two = (each.answers.filter(pl.col("learner").is_in(asked_twice)) for each in (evaluation, other))
    assert set(one["method"]) == METHODS.keys() | BASELINES
    assert one.equals(two)


def test_the_figures_are_those_of_the_answers_against_the_files(evaluation, sample):
    opens = pl.read_csv(sample / "events.csv").group_by("learner", "resource").agg(pl.col("time").min())
    hidden = set(
        opens.filter(pl.col("time").is_between(pl.lit("2026-02-23"), pl.lit("2026-03-02"))).drop("time").rows()
    )
    assert set(evaluation.hidden.select("learner", "resource").rows()) == hidden
    learners = pl.read_csv(sample / "learners.csv").filter(pl.col("learner").is_in([who for who, _ in hidden]))

    overall = evaluation.results.filter(group="all")
    assert overall["ndcg"].is_sorted(descending=True)
    for method, grouping, group, lists, precision in evaluation.results.select(
        "method", "grouping", "group", "lists", "precision"
    ).rows():
        if grouping in ("all", "gender"):
            members = set((learners if group == "all" else learners.filter(gender=group))["learner"])
            listed = evaluation.answers.filter(method=method).select("learner", "resource").rows()
            hits = sum(pair in hidden and pair[0] in members for pair in listed)
            assert (lists, precision) == (len(members), pytest.approx(hits / 10 / len(members)))
    assert set(evaluation.results["grouping"]) == {"all", "activity", "gender", "age", "disability", "deprivation"}
    assert evaluation.results["lists"].min() >= 10


def test_coverage_and_novelty_are_those_of_the_graph_before_the_cut(evaluation, trained):
    query = """MATCH (l:Learner)-[e:INTERACTED_WITH]->(r) WHERE e.first < datetime('2026-02-23') RETURN l.id, r.id"""
    past = pl.DataFrame(rows(trained, query), ["learner", "resource"], orient="row")
    listed = evaluation.answers.filter(method="ease")["resource"].cast(pl.String)
    openers = listed.replace_strict(*past.group_by("resource").len().get_columns(), default=0)
    found = evaluation.results.filter(method="ease", group="all")
    assert found["coverage"].item() == pytest.approx(listed.n_unique() / 72)
    assert found["novelty"].item() == pytest.approx(((past["learner"].n_unique() + 1) / (openers + 1)).log(2).mean())


def test_the_command_trains_and_predicts_clicks_in_a_scratch_database_and_leaves_only_its_report(trained, tmp_path):
    state, line = read_state(trained.database), "evaluate --split click --method ease --method popular --method transd"
    done = CliRunner(env=environment(trained)).invoke(
        app, [*line.split(), "--report", str(tmp_path / "r.html")], catch_exceptions=False
    )
    auc = {line.split()[0]: float(line.split()[1]) for line in done.stdout.splitlines() if "±" in line}
    assert 1 > auc["ease"] > auc["popular"] > 0.6
    assert auc["transd"] > 0.5
    assert (tmp_path / "r.html").read_text(encoding="utf-8").count("<img") >= 5
    scratch = Server(trained.database.settings.home / ".scratch")
    assert (scratch.process(), scratch.home.neo4j.exists()) == (None, False)
    assert read_state(trained.database) == state


def test_stopping_the_database_deletes_what_a_killed_evaluation_left_but_not_one_at_work(embedded):
    scratch = Server(embedded.database.settings.home / ".scratch")
    with scratch.writing():
        scratch.home.store.mkdir(parents=True)
        run(embedded, "db", "stop")
        assert scratch.home.store.exists()
    run(embedded, "db", "stop")
    assert not scratch.home.neo4j.exists()


def test_mistakes_are_named_before_any_work(embedded):
    for call, message in (
        (lambda: embedded.evaluate("magic"), "no method called 'magic'.*ease"),
        (lambda: embedded.evaluate(k=0), "k must be"),
        (lambda: embedded.evaluate(split="random", cut=CUT), "does not go with"),
        (lambda: embedded.experiment("magic"), "no experiment called 'magic'"),
        (lambda: embedded.experiment("plrec", data="."), "takes no --data"),
        (lambda: embedded.experiment("transd", split="click"), "ranked lists"),
    ):
        with pytest.raises(InputError, match=message):
            call()
    assert not embedded.database.server.process()
