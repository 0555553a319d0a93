from collections import Counter
from datetime import UTC, datetime
from itertools import permutations
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from exports import did, entered, log, save, viewed
from hypothesis import given, settings
from hypothesis import strategies as st
from support import seconds

from learngraph.etl.clock_offsets import find_alignment
from learngraph.etl.log_clocks import align_log_clocks
from learngraph.etl.read import read_input
from learngraph.etl.reading import Reading

HOUR, DAY = 3600, 86_400
START = seconds(2026, 3, 1)
# Learner, resource and time, from 1 March to 12 April: the clocks change on 8 March, 29 March and 5 April.
EVENTS = [(5 + index % 3, 11 + index % 4, START + index * (DAY + 2221) + 7) for index in range(42)]
ZONES = ["UTC", "America/New_York", "Europe/London", "Asia/Kolkata", "Asia/Kathmandu", "Australia/Lord_Howe"]
TABLE_HEADINGS = "eventname,contextlevel,contextinstanceid,userid,courseid,timecreated,realuserid"


def to_local_time(time, zone):
    return datetime.fromtimestamp(time, ZoneInfo(zone)).replace(tzinfo=UTC)


def build_frame(events, zone="UTC", resolution=1):
    rows = [(*pair, int(to_local_time(time, zone).timestamp()) // resolution * resolution) for *pair, time in events]
    return pl.DataFrame(rows, ["learner", "resource", "time"], orient="row")


def build_report(events, zone="UTC", extra_lines=lambda format_time: []):
    def format_time(time):
        return to_local_time(time, zone).strftime("%d/%m/%Y, %H:%M:%S")

    lines = [viewed(learner, resource, format_time(time)) for learner, resource, time in reversed(events)]
    return log([*lines, *extra_lines(format_time), entered(5, time=format_time(START + 14 * DAY))])


def build_table(events, real_user=""):
    view = r"\mod_page\event\course_module_viewed"
    return log(
        [[view, 70, resource, learner, 7, time, real_user] for learner, resource, time in events], TABLE_HEADINGS
    )


def get_stored_events(graph):
    rows = graph.cypher(
        "MATCH (l:Learner)-[used:INTERACTED_WITH]->(r:Resource) UNWIND range(0, size(used.times) - 1) AS index "
        "RETURN l.id AS learner, r.id AS resource, used.times[index] AS time, used.counts[index] AS clicks"
    )
    return Counter({(row["learner"], row["resource"], row["time"]): row["clicks"] for row in rows})


def count_events(events, prefix=""):
    return Counter((f"{prefix}{learner}", f"{prefix}{resource}", time) for learner, resource, time in events)


random_events = st.lists(
    st.tuples(
        st.integers(5, 7), st.integers(11, 13), st.integers(0, 42 * 1440).map(lambda minute: START + 60 * minute + 31)
    ),
    max_size=30,
    unique=True,
)


@settings(max_examples=40)
@given(random_events, st.permutations(ZONES), st.integers(0, 15), st.integers(0, 15), st.sampled_from([1, 60]))
def test_overlap_of_two_zones_is_aligned(extra_events, zones, head_count, tail_count, resolution):
    events = sorted(EVENTS + extra_events, key=lambda event: event[2])
    # Two events in the hour that daylight saving repeats can have one clock time.
    events = list(
        {(*event[:2], to_local_time(event[2], zones[0]).replace(second=0, fold=0)): event for event in events}.values()
    )
    end = len(events) - tail_count
    moving, fixed = build_frame(events[head_count:], zones[0], resolution), build_frame(events[:end], zones[1])
    alignment = find_alignment(moving, fixed, accept_weak_evidence=False)
    aligned = moving["time"] + (alignment.get_offsets(moving) if alignment else 0)
    assert (aligned[: end - head_count] // 60).to_list() == (fixed["time"][head_count:] // 60).to_list()


@settings(max_examples=40)
@given(random_events, st.integers(1, 41), st.integers(0, 5))
def test_logs_of_one_zone_are_never_moved(extra_events, split_index, overlap_count):
    events = sorted(EVENTS + extra_events, key=lambda event: event[2])
    earlier, later = build_frame(events[: split_index + overlap_count]), build_frame(events[split_index:])
    assert find_alignment(later, earlier, accept_weak_evidence=False) is None


def test_report_of_one_learner_is_aligned_in_both_directions():
    subset, whole = build_frame([event for event in EVENTS if event[0] == 5], "Asia/Kolkata"), build_frame(EVENTS)
    assert find_alignment(subset, whole, False).offsets == [-5.5 * HOUR]
    assert find_alignment(whole, subset, False).offsets == [5.5 * HOUR]


def test_regular_activity_is_no_shift():
    hourly = [(learner, 11, START + hour * HOUR) for hour in range(30) for learner in range(5, 10)]
    assert find_alignment(build_frame(hourly[50:]), build_frame(hourly[:100]), True) is None
    next_day = [(learner, resource, time + DAY) for learner, resource, time in hourly[:5]]
    assert find_alignment(build_frame(next_day), build_frame(hourly[:5]), True) is None


def test_different_seconds_are_different_events():
    assert find_alignment(build_frame([(5, 11, START + HOUR + 5)]), build_frame([(5, 11, START + 6)]), True) is None


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_table_sets_the_clock_within_one_load(tmp_path, order):
    def enrol(format_time):
        description = "enrolled the user with id '5' using the enrolment method 'manual' in the course with id '7'"
        return [did(2, description, format_time(START))]

    contents = build_table(EVENTS), build_report(EVENTS, ZONES[1], enrol), build_report(EVENTS, ZONES[3], enrol)
    load_input = read_input([save(tmp_path, f"{index}.csv", contents[index]) for index in order], Reading(prefix="m:"))
    align_log_clocks(load_input, None)
    for rows in load_input.tables.files["events"]:
        assert Counter(rows.select("learner", "resource", "time").rows()) == count_events(EVENTS, "m:")
    assert set(load_input.tables["enrolments"]["time"]) == {START}
    assert "4 hours earlier or 5 hours earlier" in load_input.notes[0]
    assert "5 hours 30 minutes later" in load_input.notes[1]


def test_shifted_report_adds_only_its_new_events(graph, tmp_path):
    graph.etl(save(tmp_path, "first.csv", build_report(EVENTS[:30])), prefix="m:")
    report = graph.etl(save(tmp_path, "second.csv", build_report(EVENTS, "America/New_York")), prefix="m:")
    assert get_stored_events(graph) == count_events(EVENTS, "m:")
    assert any("hours earlier" in note for note in report.notes)


def test_true_times_correct_stored_events(graph, tmp_path):
    shifted = save(tmp_path, "report.csv", build_report(EVENTS, "Asia/Kolkata"))
    graph.etl(shifted, staff=["7"])
    graph.etl(save(tmp_path, "table.csv", build_table(EVENTS[10:30])))
    graph.etl(save(tmp_path, "roles.csv", "learner,course,staff\n7,7,no\n"))
    assert get_stored_events(graph) == count_events(EVENTS)
    graph.etl(shifted, timezone="Asia/Tokyo")
    assert get_stored_events(graph) == count_events(EVENTS)


def test_stated_timezone_corrects_stored_events(graph, tmp_path):
    path = save(tmp_path, "report.csv", build_report(EVENTS, "America/New_York"))
    graph.etl(path)
    graph.etl(path, timezone="America/New_York")
    assert get_stored_events(graph) == count_events(EVENTS)


def test_stated_timezone_overrules_a_single_match(graph, tmp_path):
    first, second = (5, 11, START), (5, 11, START + HOUR)
    graph.etl(save(tmp_path, "first.csv", build_report([first])))
    path = save(tmp_path, "second.csv", build_report([second]))
    graph.etl(path)
    assert get_stored_events(graph) == count_events([first])
    graph.etl(path, timezone="UTC")
    assert get_stored_events(graph) == count_events([first, second])


def test_stored_impersonation_is_withdrawn(graph, tmp_path):
    graph.etl(save(tmp_path, "report.csv", build_report(EVENTS[:5])))
    own_rows = build_table(EVENTS[1:5]).partition("\n")[2]
    graph.etl(save(tmp_path, "table.csv", build_table(EVENTS[:1], real_user=3) + own_rows))
    assert get_stored_events(graph) == count_events(EVENTS[1:5])


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_plugin_instance_merges_into_its_module(graph, tmp_path, order):
    context = "BigBlueButton: Live"
    description = (
        "has joined a bigbluebutton meeting for the bigbluebuttonbn activity with id '4' for the course id '7'"
    )
    edit = did(3, "updated the 'bigbluebuttonbn' activity with course module id '11'", context=context)
    logs = [did(5, description, context=context)], [did(6, description, context=context), edit]
    for index in order:
        graph.etl(save(tmp_path, f"{index}.csv", log(logs[index])))
    time = seconds(2026, 1, 13, 9)
    assert get_stored_events(graph) == count_events([(5, 11, time), (6, 11, time)])
    assert [row["id"] for row in graph.cypher("MATCH (r:Resource) RETURN r.id AS id")] == ["11"]
