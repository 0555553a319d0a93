"""The three-valued evaluator, with no database."""

import json
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learngraph.ontology.restrictions import LearnerState, evaluate_condition, find_operands, parse_restriction

STATE = LearnerState(["A"], {"page"}, {"quiz": "fail"}, {"essay": 50.0, "exam": None})
NOW = 1_000
conditions = st.recursive(
    st.sampled_from([True, False, None]) | st.builds(lambda name: {"group": name}, st.sampled_from("AB")),
    lambda inner: (
        st.builds(lambda operand: {"not": operand}, inner)
        | st.builds(lambda key, operands: {key: operands}, st.sampled_from(["all", "any"]), st.lists(inner, max_size=3))
    ),
    max_leaves=12,
)


def compute_truth_value(condition, groups):
    """Kleene's logic as arithmetic, where 0.5 is unknown."""
    if not isinstance(condition, dict):
        return 0.5 if condition is None else float(condition)
    [(key, operand)] = condition.items()
    if key == "group":
        return 0.5 if groups is None else float(operand in groups)
    if key == "not":
        return 1 - compute_truth_value(operand, groups)
    values = [compute_truth_value(each, groups) for each in operand]
    return min(values, default=1) if key == "all" else max(values, default=0)


@pytest.mark.parametrize(
    ("condition", "expected", "expected_without_learner"),
    [
        ({"from": NOW}, True, True),
        ({"from": NOW + 1}, False, False),
        ({"group": "A"}, True, None),
        ({"group": "B"}, False, None),
        ({"opened": "page"}, True, None),
        ({"opened": "quiz"}, False, None),
        ({"completion": "quiz", "states": ["fail", "pass"]}, True, None),
        ({"completion": "quiz", "states": ["pass"]}, False, None),
        ({"completion": "page", "states": ["incomplete"]}, None, None),
        ({"grade": "essay", "min": 50}, True, None),
        ({"grade": "essay", "max": 50}, False, None),
        ({"grade": "essay"}, True, None),
        ({"grade": "exam", "max": 50}, False, None),
        ({"grade": "missing"}, None, None),
    ],
)
def test_leaf_conditions(condition, expected, expected_without_learner):
    assert evaluate_condition(condition, STATE, NOW) is expected
    assert evaluate_condition(condition, LearnerState(), NOW) is expected_without_learner


@given(conditions, st.sampled_from([None, [], ["A"], ["A", "B"]]))
def test_stored_conditions_follow_kleene_logic(condition, groups):
    expected = {0: False, 0.5: None, 1: True}[compute_truth_value(condition, groups)]
    assert evaluate_condition(parse_restriction(json.dumps(condition)), LearnerState(groups), NOW) is expected


@given(conditions)
def test_a_result_with_unknown_groups_holds_for_all_groups(condition):
    results = {evaluate_condition(condition, LearnerState(groups), NOW) for groups in product("A-", "B-")}
    assert (result := evaluate_condition(condition, LearnerState(), NOW)) is None or results == {result}


@pytest.mark.parametrize("text", ["", "{", '{"profile": "x"}', '{"from": "soon"}', '{"not": [1]}', "[" * 10_000])
def test_an_invalid_stored_restriction_is_unknown(text):
    assert parse_restriction(text) is None


def test_find_operands_visits_nested_conditions():
    condition = {"all": [{"opened": "a"}, {"not": {"any": [None, {"grade": "g"}, {"opened": "b"}]}}]}
    assert list(find_operands(condition, "opened")) == ["a", "b"]
