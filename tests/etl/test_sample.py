"""The sample as a user gets it: everything here is measured from its CSV files."""

from datetime import timedelta
from graphlib import TopologicalSorter

import polars as pl
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from learngraph.etl.sample import FEATURED_LEARNER, write_sample

COLUMNS = {
    "courses": "course title description",
    "presentations": "presentation course starts ends",
    "chapters": "chapter course title position concepts",
    "concepts": "concept title description",
    "concept_links": "source relation target",
    "resources": "resource course chapter position type title text url duration opens closes concepts",
    "exercises": "exercise course chapter title stem analysis difficulty concepts",
    "learners": "learner gender region education age_band disability deprivation",
    "enrolments": "learner course presentation time withdrawn attempts credits result",
    "assessments": "assessment course presentation type due weight",
    "submissions": "learner assessment time score banked",
    "events": "learner resource time clicks progress course presentation id",
    "answers": "learner exercise time correct course presentation id",
}
FEATURES = {
    "communicational": ["forum", "wiki"],
    "motivational": ["quiz", "assign"],
    "verbal": ["page", "book", "resource"],
    "visual": ["video", "h5pactivity"],
    "sequential": ["sample"],
    "global": ["url"],
}
REGISTRATION = ["learner", "presentation"]


@pytest.fixture(scope="module")
def tables(sample):
    return {path.stem: pl.read_csv(path, try_parse_dates=True, infer_schema_length=None) for path in sample.iterdir()}


@pytest.fixture(scope="module")
def events(tables):
    return tables["events"].join(tables["resources"], on=["course", "resource"])


@pytest.fixture(scope="module")
def tastes(events):
    """Each learner's share of clicks on each learning-style feature."""
    clicks = pl.col("clicks")
    shares = {name: clicks.filter(pl.col("type").is_in(types)).sum() / clicks.sum() for name, types in FEATURES.items()}
    return events.group_by("learner").agg(**shares).sort("learner")


@pytest.fixture(scope="module")
def first_tries(tables):
    """With each, its `surprise`: what neither the learner's nor the exercise's average explains."""
    tries = tables["answers"].sort("time").unique(["learner", "exercise"], keep="first")
    correct = pl.col("correct")
    surprise = correct - correct.mean().over("learner") - correct.mean().over("exercise") + correct.mean()
    return tries.join(tables["exercises"], on=["course", "exercise"]).with_columns(surprise=surprise)


def by_concept(frame):
    return frame.with_columns(concept=pl.col("concepts").str.split("|")).explode("concept")


def correlation(frame, left, right):
    return frame.select(pl.corr(left, right)).item()


def contents(sample):
    return {path.name: path.read_bytes() for path in sample.iterdir()}


def test_a_seed_fixes_the_files(sample, tmp_path):
    write_sample(tmp_path / "same", seed=0)
    write_sample(tmp_path / "other", seed=1)
    assert contents(tmp_path / "same") == contents(sample)
    assert contents(tmp_path / "other")["events.csv"] != contents(sample)["events.csv"]


def test_it_has_every_plain_table_and_says_that_it_is_synthetic(tables):
    assert {name: set(table.columns) for name, table in tables.items()} == {
        name: set(columns.split()) for name, columns in COLUMNS.items()
    }
    assert "synthetic" in tables["courses"]["title"].item()


@pytest.mark.parametrize("key", ["course", "presentation", "chapter", "resource", "exercise", "learner", "assessment"])
def test_everything_referred_to_is_described_once(tables, key):
    described = tables[f"{key}s"][key]
    assert described.is_unique().all()
    assert {value for table in tables.values() if key in table.columns for value in table[key]} == set(described)


def test_every_concept_is_described_taught_and_linked(tables):
    concepts, links = set(tables["concepts"]["concept"]), tables["concept_links"]
    assert set(by_concept(tables["chapters"])["concept"]) == concepts
    assert set(by_concept(tables["resources"])["concept"]) == concepts
    assert set(by_concept(tables["exercises"])["concept"]) <= concepts
    assert {*links["source"], *links["target"]} == concepts
    assert set(links["relation"]) == {"precedes", "contains", "associates_with", "synonym"}


def test_prerequisites_are_acyclic_taught_first_and_can_be_practised(tables):
    links = tables["concept_links"].filter(relation="precedes").select("source", "target").rows()
    week = dict(by_concept(tables["chapters"]).select("concept", "position").rows())
    order = TopologicalSorter()
    for source, target in links:
        assert week[source] <= week[target]
        order.add(target, source)
    assert set(order.static_order()) <= set(by_concept(tables["exercises"])["concept"])


@pytest.mark.parametrize("table", ["events", "answers", "submissions"])
def test_activity_falls_within_a_registration(tables, table):
    activity = tables[table].join(tables["assessments"], on="assessment") if table == "submissions" else tables[table]
    spans = tables["enrolments"].drop("time").join(tables["presentations"], on=["course", "presentation"])
    within = activity.join(spans, on=REGISTRATION).filter(
        pl.col("time").is_between(pl.col("starts"), pl.coalesce("withdrawn", "ends"))
    )
    assert len(within) == len(tables[table])


def test_autumn_has_ended_and_spring_is_in_its_fifth_week(tables):
    enrolments = tables["enrolments"]
    assert set(enrolments.filter(presentation="2025-autumn")["result"]) == {"Distinction", "Pass", "Fail", "Withdrawn"}
    assert set(enrolments.filter(presentation="2026-spring")["result"]) == {None}
    elapsed = tables["events"]["time"].max() - tables["presentations"]["starts"].max()
    assert timedelta(weeks=4) < elapsed < timedelta(weeks=5)


def test_a_few_withdraw_retake_or_never_start(tables):
    enrolments = tables["enrolments"]
    withdrawals = enrolments.drop_nulls("withdrawn")
    retakes = enrolments.filter(pl.col("attempts") > 0, pl.col("learner").is_duplicated())
    no_shows = enrolments.join(tables["events"], on="learner", how="anti")
    for few in withdrawals, retakes, no_shows:
        assert 3 <= len(few) <= 0.15 * len(enrolments)


def test_everyone_has_resources_left_to_recommend(tables, events):
    opened = events.group_by("learner").agg(pl.col("resource").n_unique())["resource"] / len(tables["resources"])
    assert opened.median() > 0.2
    assert opened.max() < 0.7


def test_the_cohort_moves_a_chapter_a_week_at_individual_paces(tables, events):
    autumn = events.filter(presentation="2025-autumn").drop("position").join(tables["chapters"], on="chapter")
    week = (pl.col("time") - pl.col("time").min()).dt.total_days() // 7 + 1
    arrivals = autumn.with_columns(week=week).group_by("learner", "position").agg(pl.col("week").min())
    usual = arrivals.group_by("position").agg(pl.col("week").median())
    assert (usual["week"] - usual["position"]).abs().max() <= 1
    assert arrivals.filter(position=6)["week"].n_unique() >= 3


def test_clustering_finds_five_learning_styles(tastes):
    shares = tastes.select(list(FEATURES)).to_numpy()
    fits = {k: silhouette_score(shares, KMeans(k, n_init=3, random_state=0).fit_predict(shares)) for k in range(2, 8)}
    assert max(fits, key=fits.get) == 5
    assert fits[5] > 0.45


def test_an_interest_carries_from_one_optional_resource_to_another(events):
    def users(resource):
        return set(events.filter(resource=resource)["learner"])

    # Three different activity types, so that style cannot explain it.
    gamers = users("scoring-rules")
    assert len(gamers & users("text-adventure")) > 2 * len(gamers & users("plural-rules"))


def test_videos_are_often_left_unfinished(events):
    videos = events.filter(type="video")
    assert videos["duration"].null_count() == 0
    assert videos["progress"].is_between(0, 1).all()
    assert 0.3 < (videos["progress"] < 1).mean() < 0.9


def test_education_relates_to_taste_and_protected_attributes_do_not(tables, tastes):
    learners = tastes.join(tables["learners"], on="learner")

    def variance_explained(attribute):
        shares = pl.col(list(FEATURES))
        between_groups = sum(learners.select(shares.mean().over(attribute).var()).row(0))
        return between_groups / sum(learners.select(shares.var()).row(0))

    assert variance_explained("education") > 0.1
    assert max(map(variance_explained, ["gender", "disability", "deprivation"])) < 0.04


def test_difficulty_lowers_the_chance_of_a_right_answer(first_tries):
    easy, medium, hard = (first_tries.filter(difficulty=level)["correct"].mean() for level in (1, 2, 3))
    assert 0.9 > easy > medium > hard > 0.3


def test_only_wrong_answers_are_retried(tables):
    answers = tables["answers"].sort("time")
    retries = answers.with_columns(before=pl.col("correct").shift().over(*REGISTRATION, "exercise")).drop_nulls(
        "before"
    )
    assert set(retries["before"]) == {0}


def test_answers_and_scores_reflect_one_ability(tables, first_tries):
    answers = first_tries.group_by("learner").agg(pl.col("correct").mean())
    scores = tables["submissions"].group_by("learner").agg(pl.col("score").mean())
    assert correlation(answers.join(scores, on="learner"), "correct", "score") > 0.6


def test_studying_a_concept_helps_to_answer_on_it(events, first_tries):
    tries = by_concept(first_tries).join(by_concept(events), on=["learner", "concept"], how="left", suffix="_studied")
    studied = tries.group_by("id").agg(
        pl.col("surprise").first(), visits=(pl.col("time_studied") < pl.col("time")).sum()
    )
    assert correlation(studied, "visits", "surprise") > 0.1


def test_a_learners_gaps_follow_concepts_and_their_prerequisites(tables, first_tries):
    tries = by_concept(first_tries).select("learner", "exercise", "concept", "surprise")
    pairs = tries.join(tries, on="learner").filter(pl.col("exercise") != pl.col("exercise_right"))
    links = tables["concept_links"].filter(relation="precedes")
    same = pairs.filter(concept=pl.col("concept_right"))
    linked = pairs.join(links, left_on=["concept", "concept_right"], right_on=["source", "target"])
    baseline = correlation(pairs, "surprise", "surprise_right")
    assert correlation(same, "surprise", "surprise_right") > baseline + 0.1
    assert correlation(linked, "surprise", "surprise_right") > baseline + 0.025


def test_the_featured_learner_is_an_active_and_typical_video_watcher(tables, events, tastes):
    (enrolment,) = tables["enrolments"].filter(learner=FEATURED_LEARNER).rows(named=True)
    assert (enrolment["presentation"], enrolment["withdrawn"]) == ("2026-spring", None)
    spring = events.filter(presentation="2026-spring")
    own = spring.filter(learner=FEATURED_LEARNER)
    usual = spring.group_by("learner").agg(pl.col("resource").n_unique())["resource"].median()
    assert own["resource"].n_unique() == pytest.approx(usual, rel=0.25)
    assert spring["time"].max() - own["time"].max() < timedelta(days=2)
    assert tastes.filter(learner=FEATURED_LEARNER)["visual"].item() > 0.6
