"""Which registrations get a list. No method has a say in that; the contract holds each to `types`."""

from datetime import date

import pytest
from support import empty, write

from learngraph import InputError, NotFoundError
from learngraph.cypher.embedded.java import VERSION
from learngraph.recommend import scope

POPULAR = {"method": "popular"}
CURRENT = {"ann A/live", "ann B/live", "ann A/next", "ann SELF", "leaving A/live"}


@pytest.fixture(scope="module")
def school(running, tmp_path_factory):
    """An old export, cut on 10 March 2020, which is the day after the end of A/old."""
    folder = write(
        tmp_path_factory.mktemp("school"),
        presentations="""course,presentation,starts,ends A,old,2020-01-01,2020-03-09 A,live,2020-02-01,2020-06-30
            A,next,2020-09-01,2020-12-31 B,live,2020-02-01,2020-04-30""",
        resources="""resource,course,type,opens film,A,Video, notes,A,page, exam,A,quiz,2021-01-01
            b,B,page, self,SELF,page,""",
        enrolments="""learner,course,presentation,withdrawn,result ann,A,old,, ann,A,live,, ann,A,next,, ann,B,live,,
            ann,SELF,,, former,A,old,, left,A,live,2020-02-20, just-left,A,live,2020-03-15,
            undated,A,live,,Withdrawn leaving,A,live,2099-01-01,""",
        events="learner,resource,course,presentation,time left,film,A,live,2020-03-10",
        answers="learner,exercise,correct,course,presentation,time ann,e,1,B,live,2020-03-10T15:00",
    )
    with empty(running(VERSION)) as graph:
        graph.etl(folder)
        graph.embed("default")
        yield graph


def registrations(recommendations):
    return {f"{row.learner} {row.presentation}" for row in recommendations}


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"course": "B"}, {"ann B/live"}),
        ({"presentation": "A/old"}, {"ann A/old", "former A/old"}),
        ({"presentation": "live", "course": "B"}, {"ann B/live"}),
        ({"presentation": "live", "current": True}, {"ann A/live", "ann B/live", "leaving A/live"}),
        ({"current": True}, CURRENT),
    ],
)
def test_filters_leave_the_same_registrations_for_all_and_for_each(school, filters, expected):
    assert registrations(school.recommend_all(**POPULAR, **filters)) == expected
    learners = "ann", "former", "left", "just-left", "undated", "leaving"
    assert registrations(row for each in learners for row in school.recommend(each, **POPULAR, **filters)) == expected


def test_what_was_current_at_another_moment(school):
    found = school.recommend_all(current=True, as_of=date(2020, 3, 1))
    assert registrations(found) == CURRENT | {"ann A/old", "former A/old", "just-left A/live", "undated A/live"}


@pytest.mark.parametrize(
    ("learner", "filters", "note"),
    [
        ("former", {"course": "B"}, "former is not registered for B, only for A/old."),
        ("former", {"current": True}, "former has no current registration. A/old ended on 2020-03-09."),
        ("left", {"current": True}, "left has no current registration. left has withdrawn from A/live."),
        ("ann", {"course": "B", "types": "video"}, "B/live has no resource of type video."),
        ("left", {"types": "quiz"}, "Every resource of type quiz in A/live is closed, or not open yet."),
        ("left", {"types": "video"}, "left has opened all of type video that is available in A/live. Add --revisit"),
    ],
)
def test_an_empty_list_names_its_cause(school, learner, filters, note):
    answer = school.recommend(learner, **POPULAR, **filters)
    assert (answer.rows, [each[: len(note)] for each in answer.notes]) == ([], [note])


@pytest.mark.parametrize(
    ("filters", "note"),
    [
        ({"presentation": "old", "current": True}, "No registration in old is current"),
        ({"course": "B", "types": "video"}, "B/live has no resource of type video."),
    ],
)
def test_no_lists_at_all_come_with_a_warning(school, filters, note, caplog):
    assert list(school.recommend_all(**POPULAR, **filters)) == []
    assert note in caplog.text


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"course": "C"}, "no course 'C'. Choose from: A, B, SELF."),
        ({"course": ""}, "no course ''"),
        ({"course": "B", "presentation": "old"}, "no presentation 'old' of B. Choose from: B/live."),
        ({"types": ["page", "film"]}, "no activity type 'film'. Choose from: page, quiz, video."),
    ],
)
def test_an_unknown_name_is_refused_with_the_known_ones(school, filters, message):
    for ask in (
        lambda: school.recommend("ann", **POPULAR, **filters),
        lambda: school.recommend_all(**POPULAR, **filters),
    ):
        with pytest.raises(NotFoundError, match=message):
            ask()


def test_of_many_names_the_nearest_are_suggested(school, monkeypatch):
    monkeypatch.setattr(scope, "LISTED", 2)
    with pytest.raises(NotFoundError, match="Of the 5 there are, the nearest are: A/next, "):
        school.recommend("ann", **POPULAR, presentation="A/nxet")


def test_chapters_have_no_type(school):
    with pytest.raises(InputError, match="no activity type"):
        school.recommend("ann", chapters=True, types="video")
