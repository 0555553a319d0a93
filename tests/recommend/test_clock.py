"""A class's own clock: outliers, inferred dates, terms, and `current`."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from schools import MONDAY, catalogue, day, events, studying
from support import write
from timelines import START, timeline_of

from learngraph.embed.default.selection import apply_clock
from learngraph.embed.default.survey import Survey
from learngraph.ontology.clock import StudyDays, infer_clock
from learngraph.ontology.schema import DAY

TODAY = (date.today() - MONDAY).days


def build_term(first_learner, start, learner_count=8, week_count=12):
    """Return (learner, day) pairs: each learner studies twice a week."""
    learners = range(first_learner, first_learner + learner_count)
    return [(learner, start + learner % 3 + offset) for learner in learners for offset in range(0, 7 * week_count, 4)]


def infer_from_days(pairs, starts=None, ends=None):
    learners, days = np.array(pairs).T
    stated = (None if each is None else (START + each) * DAY for each in (starts, ends))
    return infer_clock(StudyDays.from_events(learners, (START + days) * DAY, (START + 2_000) * DAY), *stated)


def to_days(*timestamps):
    return [each // DAY - START for each in timestamps]


@given(
    st.integers(2, 40),
    st.integers(2, 16),
    st.integers(0, 41),
    st.integers(7, 5_000) | st.integers(-5_000, -130),
    st.sampled_from([(None, None), (0, None), (0, 150)]),
)
def test_one_outlier_does_not_change_the_clock(learner_count, week_count, learner, offset, dates):
    pairs = build_term(0, 0, learner_count, week_count)
    outlier = learner, max(offset for _, offset in pairs) + offset
    assert infer_from_days([*pairs, outlier], *dates) == infer_from_days(pairs, *dates)


@settings(max_examples=20)
@given(st.integers(0, 5), st.integers(0, 4), st.integers(30, 3_000))
def test_one_outlier_does_not_change_the_pulse(learner, resource, offset):
    visits = [(each, step % 5, (START + 3 * step + each % 2) * DAY) for each in range(6) for step in range(7)]
    pulse = Survey(apply_clock(timeline_of([*visits, (learner, resource, (START + offset) * DAY)]))).current()
    expected = Survey(timeline_of(visits)).current()
    assert (pulse.pace, pulse.now) == (expected.pace, expected.now) == ("cohort", START + 19)
    np.testing.assert_equal(pulse.signals, expected.signals)


def test_returning_learners_do_not_extend_a_term_but_a_returning_class_does():
    term = build_term(0, 0, 30)
    resit = [(learner, 300) for learner in range(4)] + [(learner, 110 + 20 * learner) for learner in range(8)]
    clock = infer_from_days(term + resit)
    assert (to_days(*clock.term_starts, clock.latest), clock.is_cohort) == ([0, 82], True)
    clock = infer_from_days(term + build_term(0, 140, 20))
    assert to_days(*clock.term_starts, clock.latest) == [0, 222]


def test_terms_are_separated_and_a_retaker_belongs_to_the_latest():
    retaker, visitor = build_term(0, 150, 1), [(1, 160)]
    clock = infer_from_days(build_term(0, 0) + build_term(9, 150) + retaker + visitor)
    assert (to_days(*clock.term_starts, clock.latest), clock.is_cohort) == ([0, 150, 232], True)
    assert clock.former_learners == dict.fromkeys(range(1, 8), START * DAY)


@pytest.mark.parametrize("cut", [72, 75, 90, 200])
def test_a_late_group_in_a_running_class_is_not_a_new_term(cut):
    pairs = build_term(0, 0, 30, 16) + build_term(30, 70, 6, 6)
    clock = infer_from_days([(learner, offset) for learner, offset in pairs if offset <= cut])
    assert (to_days(*clock.term_starts), clock.is_cohort, clock.former_learners) == ([0], True, {})


@pytest.mark.parametrize("interval", [1, 5, 30])
def test_continuous_arrivals_are_self_paced(interval):
    pairs = [(learner, learner * interval + offset) for learner in range(600 // interval) for offset in (0, 2)]
    clock = infer_from_days(pairs)
    assert (clock.is_cohort, clock.former_learners, to_days(clock.latest)) == (False, {}, [602 - interval])


def list_current(graph):
    rows = graph.recommend_all(1, method="popular", current=True, revisit=True)
    return {(row.presentation, row.learner.rstrip("0123456789")) for row in rows}


def build_events(course, visits):
    return events([(learner, f"{course}-{resource}", offset) for learner, resource, offset in visits], f"{course},")


def test_current_follows_each_class_clock(graph, tmp_path):
    tables = {
        "ended": build_events("ENDED", [*studying(8, 40, start=-900), ("l0", "r0", TODAY - 1)]),
        "live": build_events("LIVE", studying(8, 20, start=TODAY - 25)),
        "terms": build_events(
            "TERMS", studying(8, 40, start=TODAY - 200, name="old") + studying(8, 20, start=TODAY - 25)
        ),
        "self": build_events("SELF", studying(8, 8, apart=30, start=-900)),
        "cut": build_events("CUT", studying(8, 20, start=-900)),
        "complete": build_events("COMPLETE", studying(8, 52, start=-900)),
        "reset": build_events("RESET", studying(3, 40, start=-900, name="old") + studying(8, 8, start=TODAY - 10)),
    }
    presentations = f"""course,presentation,starts,ends CUT,CUT,{day(-900)},{day(-840)}
        COMPLETE,COMPLETE,{day(-900)},{day(-840)} RESET,RESET,{day(TODAY - 10)},"""
    tables = {f"{name}_events": lines for name, lines in tables.items()}
    report = graph.etl(write(tmp_path / "first", presentations=presentations, **tables))
    [note] = [each for each in report.notes if "terms" in each]
    assert note.startswith(f"TERMS holds 2 terms under one id, which began on {day(TODAY - 200)}, {day(TODAY - 25)}.")
    expected = {(course, "l") for course in ("LIVE", "TERMS", "SELF", "CUT", "RESET")}
    assert list_current(graph) == expected
    assert graph.recommend("l1", method="popular", current=True, course="ENDED").notes == [
        f"l1 has no current registration in ENDED. ENDED ended on {day(-861)}, as inferred from its activity."
    ]
    assert "earlier term of TERMS" in graph.recommend("old5", method="popular", current=True).notes[0]
    overview = graph.overview("ENDED"), graph.overview("TERMS")
    assert (overview[0].today, overview[0].quiet, overview[1].learners) == (day(-861), [], 8)

    graph.add(events=[{"learner": "late", "resource": "ENDED-r0"}, {"learner": "l0", "resource": "CUT-r0"}])
    assert list_current(graph) == expected | {("ENDED", "late")}
    next_term = build_events("ENDED", studying(8, 8, start=TODAY - 10, name="new"))
    assert any("ENDED holds 2 terms" in each for each in graph.etl(write(tmp_path / "next", events=next_term)).notes)
    assert list_current(graph) == expected | {("ENDED", "late"), ("ENDED", "new")}


def test_an_event_posted_long_after_an_export_only_removes_its_resource(graph, tmp_path):
    def list_all():
        return [(row.learner, row.resource, row.score, row.reason) for row in graph.recommend_all(99, reasons=True)]

    presentations = f"course,presentation,starts,ends C,C,{day(-400)},{day(-340)}"
    visits = events(studying(12, 20, start=-400))
    graph.etl(write(tmp_path, presentations=presentations, resources=catalogue(14), events=visits))
    graph.embed("default")
    before = list_all()
    graph.add(events=[{"learner": "l0", "resource": "r12"}])
    after = list_all()
    assert [row[:3] for row in after] == [row[:3] for row in before if row[:2] != ("l0", "r12")]
    assert [row for row in after if row[0] != "l0"] == [row for row in before if row[0] != "l0"]
