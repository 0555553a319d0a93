from collections import Counter
from functools import reduce

import polars as pl
from hypothesis import example, given, settings
from hypothesis import strategies as st

from learngraph.etl.history import HISTORIES
from learngraph.ontology import ANSWERS, INTERACTIONS

KEY = {"source": pl.Categorical, "target": pl.Categorical, "id": pl.Categorical, "time": pl.Int64}
VALUES = {INTERACTIONS: {"clicks": pl.Int64, "progress": pl.Float64}, ANSWERS: {"correct": pl.Boolean}}

# An id has one time. 600 and 630 are in minute 10, which is also the id of a log's entry for that minute.
keys = st.tuples(
    st.sampled_from("xxy"),
    st.sampled_from([(None, None), (None, 600), (None, 630), ("e", None), ("e9", 600), ("e10", 600), ("10", 600)]),
).map(lambda key: ("ann", key[0], *key[1]))
events = st.builds(
    lambda key, *values: key + values, keys, st.sampled_from([None, 1, 3]), st.sampled_from([None, 0.0, 0.5])
)
answers = st.builds(lambda key, correct: (*key, correct), keys.filter(lambda key: not key[2]), st.booleans())


def exports(rows):
    return st.lists(st.lists(rows, min_size=1, max_size=6), min_size=1, max_size=3)


def edges(link, *files):
    frames = [pl.DataFrame(rows, KEY | VALUES[link], orient="row") for rows in files]
    return HISTORIES[link].edges([frame.with_columns(as_of=None) for frame in frames] if link == ANSWERS else frames)


def merge_one_by_one(link, files):
    history = HISTORIES[link]
    return reduce(lambda *both: history.edges(list(map(history.rows, both))), (edges(link, rows) for rows in files))


def as_rows(frame):
    return frame.sort("source", "target").to_dicts()


def test_repeats_add_up_within_a_file_and_count_once_across_files():
    monday = [("ann", "x", None, 200, 2, 0.2), ("ann", "x", None, 200, 2, 0.6), ("ann", "x", None, 100, None, None)]
    tuesday = [("ann", "x", None, 200, 2, 0.2), ("ann", "x", "e7", 300, 5, None), ("ann", "x", None, None, 1, None)]
    assert as_rows(edges(INTERACTIONS, monday, tuesday)) == [
        {"source": "ann", "target": "x", "times": [0, 100, 200, 300], "counts": [1, 1, 4, 5]}
        | {"progresses": [-1, -1, 0.6, -1], "sources": ["", "", "", "e7"]}
        | {"first": 100, "last": 300, "clicks": 11, "progress": 0.6}
    ]


def test_attempts_keep_their_order_within_one_second_and_without_times():
    tries = [
        ("ann", "x", None, 100, False),
        ("ann", "x", None, 100, True),
        ("ann", "y", "10", None, True),
        ("ann", "y", "9", None, False),
    ]
    x, y = as_rows(edges(ANSWERS, tries, tries[:1]))
    assert (x["correct"], x["attempts"], x["sources"]) == ([False, True], 2, None)
    assert (y["correct"], y["sources"], y["first"]) == ([False, True], ["9", "10"], None)


@settings(max_examples=40)
@given(st.lists(st.integers(600, 700), min_size=1, max_size=6), st.data())
def test_overlapping_exports_with_ids_times_or_minutes_count_each_event_once(times, data):
    formats = [
        lambda index, time: (f"e{index}", time),
        lambda index, time: (f"{index:016x}-1", time),
        lambda index, time: (None, time),
        lambda index, time: (str(time // 60), time // 60 * 60),
    ]
    times, files = sorted(times), []
    for length in (len(times), *data.draw(st.lists(st.integers(1, len(times)), min_size=1, max_size=3))):
        identify = data.draw(st.sampled_from(formats))
        files.append([("ann", "x", *identify(index, time), 1, None) for index, time in enumerate(times[:length])])
    files = data.draw(st.permutations(files))
    one_by_one = merge_one_by_one(INTERACTIONS, files)
    for result in (edges(INTERACTIONS, *files), one_by_one):
        entries = zip(*result.select("times", "counts").row(0), strict=True)
        assert [time // 60 for time, count in entries for _ in range(count)] == [time // 60 for time in times]


def test_an_answer_with_and_without_an_id_is_one_attempt():
    log = [("ann", "x", None, 100, False), ("ann", "x", None, 100, True)]
    posted = [("ann", "x", "a2", 100, True)]
    for files in ((log, posted), (posted, log)):
        assert edges(ANSWERS, *files).select("correct", "sources").rows() == [([False, True], ["", "a2"])]


@given(exports(events.filter(lambda event: event[2:4] in {(None, None), (None, 630), ("e", None), ("e9", 600)})))
def test_clicks_are_the_largest_count_of_each_key(files):
    counts = []
    for rows in files:
        counts.append(Counter())
        for _, target, source_id, time, clicks, _ in rows:
            counts[-1][target, source_id or time] += clicks or 1
    expected = Counter()
    for (target, _), clicks in reduce(Counter.__or__, counts).items():
        expected[target] += clicks
    assert dict(edges(INTERACTIONS, *files).select("target", "clicks").rows()) == expected


@settings(max_examples=15)
@example((INTERACTIONS, [[("ann", "x", None, 600, None, 0.0), ("ann", "x", "e9", 600, None, 0.0)]]))
@given(st.one_of(st.tuples(st.just(INTERACTIONS), exports(events)), st.tuples(st.just(ANSWERS), exports(answers))))
def test_one_export_at_a_time_in_any_order_gives_what_all_at_once_do(case):
    link, files = case
    at_once = as_rows(edges(link, *files))
    for order in (files, files[::-1], files + files[:1]):
        assert as_rows(merge_one_by_one(link, order)) == at_once
