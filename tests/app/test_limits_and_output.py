"""Limits on request bodies, and control characters in output."""

import json
import re
import tracemalloc

import pytest
from starlette.exceptions import HTTPException

from learngraph.app.http.body import check_complexity, parse_rows
from learngraph.app.http.shapes import Event, respond
from learngraph.app.output import Format, show

UNSAFE_TEXT = "a\x1b[2J\x9b\x07\x7f\u202e\ud800\rb"


def decode_events(body):
    check_complexity(body)
    return parse_rows(body, Event)


@pytest.mark.parametrize(
    ("make_body", "message"),
    [
        (lambda: "[" + "{}," * 3_300_000 + "{}]", "300,000 objects"),
        (lambda: "[" + "0," * 4_900_000 + "0]", "600,000 commas"),
        (lambda: "[" + "{}," * 50_000 + "{}]", "50,000 rows"),
        (lambda: "[" + "{}," * 49_000 + "{}]", "body.0.learner: Field required"),
        (lambda: "[" * 290_000 + "]" * 290_000, "nested too deeply"),
        (lambda: "9" * 9_000_000, "too long a number"),
        (lambda: json.dumps(dict.fromkeys(range(100_000), 0)), "the fields are learner"),
        (lambda: json.dumps({"learner": "a", "resource": "x", "k" * 9_000_000: 0}), "Extra inputs"),
        (lambda: json.dumps({"learner": "a" * 9_000_000, "resource": "x"}), "body.learner: a value may have up to"),
    ],
)
def test_a_hostile_body_is_refused_briefly_in_bounded_memory(make_body, message):
    body = make_body().encode()
    tracemalloc.start()
    try:
        with pytest.raises(HTTPException, match=message) as refusal:
            decode_events(body)
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()
    assert (refusal.value.status_code, len(refusal.value.detail) < 200) == (422, True)


@pytest.mark.parametrize("format", Format)
def test_no_format_prints_control_characters(capsys, format):
    show([UNSAFE_TEXT, "nested"], [(UNSAFE_TEXT, {UNSAFE_TEXT: [UNSAFE_TEXT, float("nan")]})], format)
    output = capsys.readouterr().out
    assert output.count("[2J") == 4
    assert output.replace("\n", "").isprintable()
    assert not re.search(r"\\u00|\\r", output)


def test_a_response_has_no_control_characters():
    [[title]] = json.loads(bytes(respond({"rows": [(UNSAFE_TEXT,)]}).body))["rows"]
    assert title == "a\ufffd[2J" + "\ufffd" * 4 + "?\ufffdb"
