"""Restrictions, groups, completion and grades from Moodle backups."""

import json

import pytest
from backups import (
    BACKUP_DATE,
    FUTURE,
    PAST,
    build_date,
    build_element,
    build_grade_item,
    build_module,
    build_tree,
    get_restrictions,
    read_backup,
)
from exports import MAIL, PERSON, attempt, table, tags
from hypothesis import given, settings
from hypothesis import strategies as st

STATES = "incomplete", "complete", "pass", "fail"
COMPLETE = ["complete", "pass"]


def build_completion(module, expected=1):
    return {"type": "completion", "cm": module, "e": expected}


def evaluate_in_moodle(node, learner, is_negated=False):
    """Evaluate a tree as Moodle's `availability` classes do. Module 1 exists, and module 99 was deleted."""
    if "op" in node:
        if not node["c"]:
            return True
        is_negated ^= node["op"][0] == "!"
        results = [evaluate_in_moodle(child, learner, is_negated) for child in node["c"]]
        return all(results) if (node["op"][-1] == "&") != is_negated else any(results)
    if node.get("cm") == 99:
        return False
    match node["type"]:
        case "date":
            result = (learner["now"] >= node["t"]) == (node["d"] == ">=")
        case "group":
            result = node["id"] in learner["groups"] if "id" in node else bool(learner["groups"])
        case "grouping":
            result = bool(learner["groups"] & {1, 2})
        case "completion":
            result = learner["state"] in ({0, 3}, {1, 2}, {2}, {3})[node["e"]]
        case "grade":
            score = learner["score"]
            result = score is not None and node.get("min", 0) <= score * 100 / 20 < node.get("max", 101)
        case _:
            result = learner["matches_profile"]
    return result != is_negated


def evaluate_restriction(condition, learner):
    """Evaluate a stored restriction in three-valued logic, where 0.5 is unknown."""
    match condition:
        case {"all": operands}:
            return min(evaluate_restriction(operand, learner) for operand in operands)
        case {"any": operands}:
            return max(evaluate_restriction(operand, learner) for operand in operands)
        case {"not": operand}:
            return 1 - evaluate_restriction(operand, learner)
        case {"from": timestamp}:
            return learner["now"] >= timestamp
        case {"group": name}:
            return name in ([f"group-{group}" for group in learner["groups"]] or ["none"])
        case {"completion": "1", "states": states}:
            return STATES[learner["state"]] in states
        case {"grade": "7/module-1"}:
            return learner["score"] is not None and condition.get("min", 0) <= learner["score"] < condition.get(
                "max", 21
            )
    return {None: 0.5, True: 1, False: 0}[condition]


LEAVES = st.one_of(
    st.builds(build_date, st.sampled_from([">=", "<"]), st.integers(0, 4)),
    st.builds(build_completion, st.sampled_from([1, -1, 99]), st.integers(0, 3)),
    st.fixed_dictionaries({"type": st.just("group")}, optional={"id": st.integers(1, 3)}),
    st.fixed_dictionaries(
        {"type": st.just("grade"), "id": st.just(40)},
        optional=dict.fromkeys(("min", "max"), st.sampled_from([35, 50.0, 70])),
    ),
    st.sampled_from([{"type": "grouping", "id": 9}, {"type": "profile"}]),
)


def build_tree_strategy(children):
    return st.fixed_dictionaries({"op": st.sampled_from(["&", "|", "!&", "!|"]), "c": st.lists(children, max_size=3)})


TREES = build_tree_strategy(st.recursive(LEAVES, build_tree_strategy, max_leaves=6))
LEARNERS = st.fixed_dictionaries(
    {
        "now": st.integers(0, 5),
        "groups": st.sets(st.integers(1, 3)),
        "state": st.integers(0, 3),
        "score": st.sampled_from([None, 0, 7, 9.5, 10, 14, 20]),
        "matches_profile": st.booleans(),
    }
)


@settings(max_examples=40)
@given(TREES, TREES, st.lists(LEARNERS, min_size=8, max_size=8))
def test_translation_agrees_with_moodle(tmp_path_factory, section_tree, module_tree, learners):
    modules = [
        build_module(1, "quiz", completion=1, files={"grades.xml": build_grade_item(40)}),
        build_module(2, section=2, tree=module_tree),
    ]
    sections = {2: {"availabilityjson": json.dumps(section_tree)}}
    load_input = read_backup(tmp_path_factory.mktemp("tree"), modules, sections=sections)
    _, (opens, closes, restriction) = table(load_input, "resources", "opens closes restriction")
    is_decidable = "profile" not in str((section_tree, module_tree))
    for learner in learners:
        expected = evaluate_in_moodle(section_tree, learner) and evaluate_in_moodle(module_tree, learner)
        is_offered = (
            opens <= learner["now"] < (closes or 9) and evaluate_restriction(json.loads(restriction), learner) == 1
        )
        assert is_offered == expected if is_decidable else is_offered <= expected


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (build_tree(build_tree(build_date(">=", FUTURE))), (FUTURE, 0, True)),
        (build_tree(build_date("<", FUTURE), op="!&"), (FUTURE, 0, True)),
        (build_tree(build_date("<", PAST), build_date(">=", FUTURE), op="!|"), (PAST, FUTURE, True)),
        (build_tree(build_date(">=", PAST), {"type": "profile"}), (PAST, 0, None)),
        (build_tree(build_date(">=", PAST), {"type": "profile"}, op="|"), (0, 0, {"any": [{"from": PAST}, None]})),
        (build_tree(build_date(">=", 10**30)), (9_999_999_999, 0, True)),
        (build_tree({"type": "grade", "id": 404, "min": 1}, op="!&"), (0, 0, None)),
        ("{not json", (0, 0, None)),
        ('{"op":"&","c":[' * 60 + "]}" * 60, (0, 0, None)),
    ],
    ids=range(9),
)
def test_tree_gives_dates_and_restriction(tmp_path, tree, expected):
    [(opens, closes, restriction)] = table(
        read_backup(tmp_path, [build_module(1, tree=tree)]), "resources", "opens closes restriction"
    )
    assert (opens, closes, json.loads(restriction)) == expected


def test_previous_activity_skips_untracked_modules_and_subsections(tmp_path):
    tree = build_tree(build_completion(-1))
    modules = [
        build_module(1, tree=tree, completion=1),
        build_module(2),
        build_module(3, "subsection"),
        build_module(4, section=3, tree=tree, completion=1),
        build_module(5, section=3, tree=tree, completion=1),
        build_module(6, tree=tree, completion=1),
        build_module(7, section=2, completion=1),
        build_module(8, section=2),
    ]
    sections = {2: {"availabilityjson": json.dumps(tree)}, 3: {"parentcmid": 3}}
    restrictions = get_restrictions(read_backup(tmp_path, modules, sections=sections))
    previous = {id: condition["completion"] for id, condition in restrictions.items() if isinstance(condition, dict)}
    assert previous == {"4": "1", "5": "4", "6": "1", "7": "6", "8": "6"}
    assert restrictions["1"] is False


def test_partial_backup_does_not_guess_previous_activity(tmp_path):
    modules = [
        build_module(1, completion=1),
        *(build_module(id, tree=build_tree(build_completion(cm))) for id, cm in ((3, -1), (4, 2))),
    ]
    restrictions = get_restrictions(read_backup(tmp_path, modules, sections={1: {"sequence": "1,2,3,4"}}))
    assert restrictions == {"1": True, "3": None, "4": {"completion": "2", "states": COMPLETE}}


def test_subsection_inherits_restrictions_and_visibility(tmp_path):
    modules = [
        build_module(1, "subsection", tree=build_tree({"type": "group"})),
        build_module(2, section=2, groupingid=9, tree=build_tree({"type": "grouping", "activity": True})),
        build_module(3, "subsection", visible=0),
        build_module(4, section=3),
        build_module(5, visibleoncoursepage=0),
        build_module(6, deletioninprogress=1),
    ]
    sections = {
        1: {"availabilityjson": json.dumps(build_tree({"type": "other"}))},
        2: {"parentcmid": 1},
        3: {"parentcmid": 3},
    }
    load_input = read_backup(tmp_path, modules, sections=sections)
    grouping = {"any": [{"group": name} for name in ("group-1", "Red", "group-2", "Blue")]}
    expected = {"2": {"all": [None, {"not": {"group": "none"}}, grouping]}} | dict.fromkeys("456", "hidden")
    assert get_restrictions(load_input) == expected
    assert table(load_input, "chapters", "title") == [("General",)]


@pytest.mark.parametrize(
    ("body", "settings", "accepts_view"),
    [
        ("", {}, True),
        (tags(completionposts=0), {}, True),
        (tags(completionposts=2), {}, False),
        ("", {"completiongradeitemnumber": 0}, False),
    ],
    ids=range(4),
)
def test_view_counts_only_if_it_is_the_sole_completion_rule(tmp_path, body, settings, accepts_view):
    modules = [
        build_module(1, "forum", body, completion=2, completionview=1, **settings),
        build_module(2, tree=build_tree(build_completion(1))),
    ]
    state = {"completion": "1", "states": COMPLETE}
    assert get_restrictions(read_backup(tmp_path, modules))["2"] == (
        {"any": [state, {"opened": "1"}]} if accepts_view else state
    )


@pytest.mark.parametrize(
    ("type", "fields", "expected"),
    [
        ("workshop", {"submissionstart": 1, "submissionend": 2, "assessmentend": 4}, (1, 4)),
        ("workshop", {"submissionend": 2}, (0, 2)),
        ("workshop", {"submissionend": 2, "assessmentstart": 3}, (0, 0)),
        ("data", {"timeavailablefrom": 1, "timeavailableto": 2, "timeviewfrom": 3}, (1, 2)),
        ("bigbluebuttonbn", {"openingtime": 1, "closingtime": 2}, (1, 2)),
        ("lesson", {"available": 1, "deadline": 2}, (1, 2)),
        ("assign", {"allowsubmissionsfromdate": 1, "duedate": 2, "cutoffdate": 3}, (1, 3)),
    ],
)
def test_module_dates(tmp_path, type, fields, expected):
    assert table(read_backup(tmp_path, [build_module(1, type, tags(**fields))]), "resources", "opens closes") == [
        expected
    ]


def test_user_override_delays_quiz_for_that_user_only(tmp_path):
    override = build_element("overrides", build_element("override", userid=6, timeopen=FUTURE))
    load_input = read_backup(tmp_path, [build_module(1, "quiz", override)], users=True)
    assert get_restrictions(load_input) == {"1": {"any": [{"from": FUTURE}, {"not": {"group": "override-1-1"}}]}}
    assert table(load_input, "enrolments", "learner groups") == [("5", ["group-1"]), ("6", ["none", "override-1-1"])]


def test_group_override_delays_quiz(tmp_path):
    override = build_element("overrides", build_element("override", groupid=3, timeopen=FUTURE, timeclose="$@NULL@$"))
    restrictions = get_restrictions(read_backup(tmp_path, [build_module(1, "quiz", override)]))
    assert restrictions == {"1": {"any": [{"from": FUTURE}, {"not": {"group": "group-3"}}]}}


@pytest.mark.parametrize(
    ("type", "body", "expected"),
    [
        (
            "quiz",
            build_element("attempt", userid=5, state="finished")
            + build_element("attempt", userid=5, state="inprogress"),
            ["5"],
        ),
        (
            "quiz",
            build_element("attempt", userid=5, state="abandoned")
            + build_element("attempt", userid=6, state="finished", preview=1),
            [],
        ),
        (
            "assign",
            build_element("submission", userid=5, status="submitted")
            + build_element("submission", userid=6, status="draft"),
            ["5"],
        ),
        ("assign", build_element("submission", userid=5, status="submitted", latest=0), []),
        ("assign", build_element("submission", userid=0, groupid=1, status="submitted"), ["5"]),
        (
            "lesson",
            build_element("timer", userid=5, completed=1) + build_element("timer", userid=6, completed=0),
            ["5"],
        ),
        ("lesson", build_element("grade", userid=5, grade=80, completed=PAST), ["5"]),
        ("choice", build_element("answer", userid=6), ["6"]),
        ("feedback", build_element("completed", userid=6), ["6"]),
        ("workshop", build_element("submission", authorid=6), ["6"]),
        ("h5pactivity", build_element("attempt", userid=6, attempt=1, completion=1), ["6"]),
        (
            "scorm",
            build_element("sco_track", userid=6, attempt=1, element="cmi.core.lesson_status", value="passed"),
            ["6"],
        ),
        ("forum", build_element("discussion", userid=6), []),
    ],
    ids=range(13),
)
def test_finished_work(tmp_path, type, body, expected):
    completions = read_backup(tmp_path, [build_module(1, type, body)], users=True).tables["completions"]
    assert completions.filter("finished")["learner"].to_list() == expected


def test_completion_states_are_explicit_only_for_referenced_modules(tmp_path):
    files = {
        "completion.xml": build_element(
            "completions", build_element("completion", userid=5, completionstate=2, timemodified=PAST)
        )
    }
    modules = [
        build_module(1, "label", files=files),
        build_module(2, files=files, tree=build_tree(build_completion(1))),
        build_module(3, "label", files=files),
    ]
    load_input = read_backup(tmp_path, modules, users=True)
    assert table(load_input, "completions", "resource learner state finished time") == [
        ("1", "5", "pass", False, PAST), ("1", "6", "incomplete", False, None), ("2", "5", "pass", False, PAST),
    ]  # fmt: skip
    assert table(load_input, "resources", "resource hidden") == [("1", True), ("2", False)]


def test_grades_need_user_data_but_restrictions_do_not(tmp_path):
    total = build_grade_item(
        41, {5: {"finalgrade": 15, "rawgrademin": 0, "rawgrademax": 60}}, maximum=80, itemtype="course"
    )
    tree = build_tree({"type": "grade", "id": 40, "min": 35}, {"type": "grade", "id": 41, "max": 50})
    modules = [
        build_module(
            1,
            "assign",
            tags(duedate=FUTURE),
            files={"grades.xml": build_grade_item(40, {5: 15, 404: 1}, itemname="Essay")},
        ),
        build_module(2, tree=tree),
    ]
    with_users, without_users = (
        read_backup(tmp_path, modules, users=users, files={"gradebook.xml": total}) for users in (True, False)
    )
    expected = {"all": [{"grade": "7/module-1", "min": 7}, {"grade": "7/item-41", "max": 50}]}
    assert get_restrictions(with_users)["2"] == get_restrictions(without_users)["2"] == expected
    assert table(with_users, "assessments", "assessment title due") == [
        ("7/item-41", "Course total (%)", 0),
        ("7/module-1", "Essay", FUTURE),
    ]
    assert table(with_users, "submissions", "learner assessment score") == [
        ("5", "7/item-41", 25),
        ("5", "7/module-1", 15),
    ]
    assert not any(len(without_users.tables[name]) for name in ("assessments", "enrolments", "completions", "staff"))


def test_enrolments_have_groups_and_withdrawals(tmp_path):
    records = [
        build_element("enrolment", userid=5, status=1, timemodified=PAST),
        build_element("enrolment", userid=5, status=0, timeend=FUTURE),
        build_element("enrolment", userid=6, status=0, timeend=PAST),
    ]
    quiz = build_module(1, "quiz", attempt(1, 8, (41, "gradedright"), finished=BACKUP_DATE - 9))
    load_input = read_backup(
        tmp_path, [quiz], users=True, files={"course/enrolments.xml": build_element("enrolments", *records)}
    )
    assert table(load_input, "enrolments", "learner groups withdrawn") == [
        ("5", ["group-1"], 0), ("6", ["none"], PAST), ("8", None, BACKUP_DATE - 9),
    ]  # fmt: skip


def test_names_are_only_in_identities(tmp_path):
    first_name, last_name = PERSON.split()
    files = {
        "users.xml": build_element(
            "users", build_element("user", id=5, firstname=first_name, lastname=last_name, email=MAIL.upper())
        ),
        "groups.xml": build_element("groups", build_element("group", id=1, name=f"Extra time for {PERSON}")),
    }
    load_input = read_backup(
        tmp_path, [build_module(1, tree=build_tree({"type": "group", "id": 1}))], users=True, files=files
    )
    assert load_input.identities == {PERSON.casefold(): {"5"}, MAIL: {"5"}}
    assert get_restrictions(load_input) == {"1": {"group": "group-1"}}
