"""The default ranker's array code, against plain loops."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise, product
from math import exp, log1p

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from timelines import LEARNERS, RESOURCES, START, activities, timeline_of, times, visits

from learngraph.embed.default import habits, links, questions
from learngraph.embed.default.examples import work_out
from learngraph.embed.default.links import Links
from learngraph.embed.default.outline import Outline
from learngraph.embed.default.pace import Pace, detect_pacing_mode, find_now
from learngraph.embed.default.pulse import Pulse
from learngraph.embed.default.selection import apply_clock
from learngraph.embed.default.survey import Survey
from learngraph.embed.default.trails import DIARY_DAYS, Trails
from learngraph.embed.default.trends import Trends
from learngraph.ontology.schema import DAY

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
some, few = settings(max_examples=40), settings(max_examples=15)
OWN = range(LEARNERS - 2)
MATRICES = "opened", "first", "used", "warm", "fresh", "last", "latest", "newest", "submitted", "answers", "last_seen"


def first_opens(visits):
    """In seconds, by learner and resource."""
    return {(learner, resource): time for learner, resource, time in sorted(visits, reverse=True)}


def dense(links, rows=RESOURCES):
    return links.spread(RESOURCES, np.eye(rows))[0]


def counted(pairs):
    counts = Counter(pairs)
    return [[counts[one, other] for other in range(RESOURCES)] for one in range(RESOURCES)]


def parts(pulse):
    links = {name: tuple(each) for name, each in pulse.links.items()}
    return {"pace": pulse.pace, "now": pulse.now, "signals": pulse.signals, "facts": pulse.facts, "links": links}


@some
@given(activities, st.lists(st.tuples(st.integers(0, LEARNERS - 1), times), max_size=4))
def test_trails_are_of_what_each_learner_did_before_their_own_moment(activity, asked):
    learners, moments = np.array(asked, int).reshape(-1, 2).T
    trails = Trails(Survey(timeline_of(*activity)).log, learners, moments / DAY)
    for row, (learner, moment) in enumerate(asked):
        own, submissions, right, wrong = (
            [(target, time / DAY) for who, target, time in each if who == learner and time < moment]
            for each in activity
        )
        steps = sorted({time for _, time in own}, reverse=True)
        assert trails.last_seen[row] == max(steps, default=-np.inf)
        for resource in range(RESOURCES):
            expected = [0] * 8
            if at := [time for target, time in own if target == resource]:
                first, last = min(at), max(at)
                expected = [1, first, log1p(len(at)), exp((last - steps[0]) / 4), exp((first - steps[0]) / 7)]
                expected += [float(last == steps[0]), exp(-steps.index(last) / 3), exp(-steps.index(first) / 10)]
            found = [getattr(trails, name)[row, resource] for name in MATRICES[:8]]
            assert found == pytest.approx(expected, abs=1e-6)
        counts = [[sum(target == at for target, _ in each) for at in (0, 1)] for each in (submissions, right, wrong)]
        assert trails.submitted[row].tolist() == [min(count, 1) for count in counts[0]]
        assert [each[row].tolist() for each in trails.answers] == counts[1:]


@pytest.mark.parametrize("kind", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(("rows", "columns", "density"), [(0, 3, 1), (4, 3, 0), (9, 3, 0.4), (9, 300, 0.01), (9, 9, 1)])
def test_links_keep_the_strongest_of_each_row(monkeypatch, kind, rows, columns, density):
    monkeypatch.setattr(links, "STRONGEST", 4)
    monkeypatch.setattr(links, "ROWS_AT_ONCE", 4)
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(rows, columns)) * (rng.random((rows, columns)) < density)
    strongest = [[each if each in sorted(row, key=abs)[-4:] else 0 for each in row] for row in matrix]
    amounts = rng.random((2, 3, rows)) * (rng.random(rows) < 0.7)
    expected = amounts @ np.reshape(strongest, (rows, columns))
    assert Links.of(kind(matrix)).spread(columns, *amounts) == pytest.approx(expected, abs=1e-6)


@some
@given(visits)
def test_habits_count_learners(visits):
    log, opens = Survey(timeline_of(visits)).log, first_opens(visits)
    found = habits.sequences(log) | habits.peers(log) | habits.diary(log, START + 30.5)
    expected = {"next": [], "same_day": [], "both": []}
    for learner in range(LEARNERS):
        own = {resource: time for (who, resource), time in opens.items() if who == learner}
        steps = list(pairwise(sorted(set(own.values()) - {0})))
        for pair in product(own, own):
            one, other = map(own.get, pair)
            if pair[0] != pair[1]:
                expected["both"] += [pair]
                expected["next"] += [pair] * ((one, other) in steps)
                expected["same_day"] += [pair] * (one // DAY == other // DAY != 0)
    for name, pairs in expected.items():
        assert dense(found[name]).tolist() == counted(pairs), name
    diary = Counter((START + 30 - time // DAY, resource) for (_, resource), time in opens.items() if time)
    assert {cell: count for cell, count in np.ndenumerate(dense(found["diary"], DIARY_DAYS)[:50]) if count} == diary


@some
@given(visits, times, st.sampled_from([1, 3, 7]))
def test_trends_count_the_class_and_precedent_the_earlier_run(visits, now, days):
    survey = Survey(timeline_of(visits))
    trends = Trends(survey.timeline, survey.log.keeping(survey.log.visits.time <= now / DAY), now / DAY)
    since, opens = now - days * DAY, first_opens(each for each in visits if each[2] <= now)
    recent = {(who, resource) for who, resource, time in visits if who in OWN and since < time <= now}
    present, rates = {who for who, _ in recent}, trends.trend()[f"rate_{days}"]
    assert trends.present(days) == len(present)
    for resource in range(RESOURCES):
        firsts = {who: time for (who, what), time in opens.items() if what == resource}
        could = [who for who in present if firsts.get(who, np.inf) > since]
        alumni = [who for who, time in firsts.items() if who not in OWN and 0 < time + 14 * DAY - now <= 7 * DAY]
        assert trends.visitors(days)[resource] == sum(what == resource for _, what in recent)
        assert trends.popularity()["openers"][resource] == len(firsts)
        assert trends.alumni(0, 7)[resource] == len(alumni)
        assert rates[resource] == pytest.approx(sum(who in firsts for who in could) / (len(could) + 5))


def assert_asks(question, pace, activity, is_hidden):
    """The pulse and the trails are those of a log that never held what is hidden, and the answers are of that."""
    visits, *rest = activity
    survey = Survey(timeline_of([each for each in visits if not is_hidden(*each)], *rest))
    pulses = (survey.pulse(log, pace, question.now) for log in (question.past, survey.log))
    np.testing.assert_equal(*map(parts, pulses))
    found, expected = (Trails(log, question.learners, question.moments) for log in (question.past, survey.log))
    for name in MATRICES:
        np.testing.assert_equal(getattr(found, name), getattr(expected, name), name)
    assert set(question.learners) <= set(OWN)
    assert question.answers.any(axis=1).all()
    assert not (question.answers * found.opened).any()


def opened_in_week(visits, learner, start):
    opens = first_opens(visits)
    return [start <= opens.get((learner, resource), 0) < start + 7 * DAY for resource in range(RESOURCES)]


@few
@given(activities, st.sampled_from([0, 2.5]))
def test_a_question_about_a_week_hides_all_from_its_start(activity, phase):
    survey = Survey(timeline_of(*activity))
    for eve in Outline.of(survey).weeks(phase)[-2:]:
        question, start = questions.coming_week(survey, 9, np.random.default_rng(0), eve), round(eve * DAY) + 1
        assert (eve - START) % 7 == phase
        assert eve + 7 <= find_now(survey.timeline, survey.log)
        assert_asks(question, Pace.COHORT, activity, lambda _, __, time, start=start: time >= start)
        expected = {who: answers for who in OWN if any(answers := opened_in_week(activity[0], who, start))}
        assert dict(zip(question.learners, question.answers.tolist(), strict=True)) == expected


@few
@given(activities)
def test_a_question_about_a_study_day_hides_all_that_the_learner_did_from_it(activity):
    question = questions.next_study_week(Survey(timeline_of(*activity)), 9, np.random.default_rng(0))
    cuts = dict(zip(question.learners, question.moments * DAY, strict=True))
    assert_asks(question, Pace.SELF_PACED, activity, lambda who, _, time: time >= cuts.get(who, np.inf))
    assert question.answers.tolist() == [opened_in_week(activity[0], *each) for each in cuts.items()]


@some
@given(activities, st.integers(0, 9))
def test_a_question_about_what_was_missed_leaves_no_trace_of_it(activity, seed):
    question = questions.missed(Survey(timeline_of(*activity)), 9, np.random.default_rng(seed))
    hidden = {(question.learners[row], resource) for row, resource in np.argwhere(question.answers)}
    assert hidden <= first_opens(activity[0]).keys()
    assert_asks(question, Pace.CATCH_UP, activity, lambda who, resource, _: (who, resource) in hidden)


@few
@given(activities, times)
def test_nothing_from_a_moment_on_reaches_the_pulse_before_it(activity, moment):
    earlier = ([each for each in events if each[2] < moment] for events in activity)
    timelines = timeline_of(*activity).before(moment), timeline_of(*earlier)
    np.testing.assert_equal(*(parts(Survey(each).current()) for each in timelines))
    np.testing.assert_equal(*(each.activity for each in timelines))


@few
@given(activities, st.sampled_from(Pace))
def test_a_pulse_comes_back_from_its_bytes(activity, pace):
    survey = Survey(timeline_of(*activity))
    pulse = survey.pulse(survey.log, pace, START + 30 + 1 / 3)
    again = Pulse.from_bytes(pulse.to_bytes())
    np.testing.assert_equal(parts(again), parts(pulse))
    np.testing.assert_equal(*(vars(replace(each.syllabus)) for each in (again, pulse)))


@pytest.mark.parametrize(
    ("days", "ends", "pace", "now"),
    [
        ([], None, Pace.COHORT, 0),
        ([[0], [1, 27], [2, 27], [28]], None, Pace.COHORT, 28),
        ([[0], [20], [40], [60]], None, Pace.SELF_PACED, 60),
        ([[0], [1], [2], [3], [50]], 10, Pace.COHORT, 3),
        ([[0], [1], [2, 9], [3, 12]], 10, Pace.CATCH_UP, 10),
        pytest.param([[0], [1], [2], [3, 12]], 10, Pace.COHORT, 3, id="one outlier after the end"),
        ([[None], [None], [None], [3]], None, Pace.CATCH_UP, 3),
        pytest.param([[-400], [-200]], None, Pace.COHORT, 0, id="only retakers, who have not come back yet"),
        pytest.param([[-400, 1], [-200, 2], [0], [3]], None, Pace.COHORT, 3, id="many retakers"),
    ],
)
def test_the_pace_and_the_present(days, ends, pace, now):
    """`days` are those of each learner's visits."""
    timeline = timeline_of(
        [(who, 0, 0 if day is None else (START + day) * DAY) for who, own in enumerate(days) for day in own]
    )
    timeline = replace(timeline, syllabus=replace(timeline.syllabus, ends=ends and (START + ends) * DAY))
    log = Survey(timeline := apply_clock(timeline)).log
    assert (detect_pacing_mode(timeline, log), find_now(timeline, log)) == (pace, START + now)


def test_training_offers_nothing_that_serving_could_not():
    """r1 is listed, r2 opens after the week, r3 has closed, and only the week itself tells of r4."""
    timeline = timeline_of([(0, 0, START * DAY), *((0, at, (START + 3) * DAY) for at in range(1, RESOURCES))])
    changes = {}, {"listed": True}, {"listed": True, "opens": (START + 20) * DAY}, {"listed": True, "closes": DAY}, {}
    items = [
        item._replace(**{"listed": False} | new) for item, new in zip(timeline.syllabus.items, changes, strict=True)
    ]
    survey = Survey(replace(timeline, syllabus=replace(timeline.syllabus, items=items)))
    [examples] = work_out(survey, Pace.COHORT, questions.coming_week(survey, 9, np.random.default_rng(0), START + 1))
    assert (examples.lists.resources[examples.lists.real].tolist(), examples.wanted.tolist()) == ([1], [1])
