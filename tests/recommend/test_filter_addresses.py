"""The `course` and `presentation` filters take an id that holds an address as typed."""

from support import write


def test_filters_and_overview_accept_an_address(graph, tmp_path):
    course, presentation = "tutor@example.org", "group@example.org"
    events = " ".join(f"{pair},{course},{presentation}" for pair in ("a,x", "b,y"))
    graph.etl(write(tmp_path, events=f"learner,resource,course,presentation {events}"))
    [expected] = graph.recommend("a", method="popular")
    assert "@" not in expected.presentation
    for name in presentation, f"{course}/{presentation}":
        assert list(graph.recommend("a", method="popular", course=course, presentation=name)) == [expected]
        assert expected in list(graph.recommend_all(method="popular", reasons=True, course=course, presentation=name))
        assert graph.overview(name).presentation == expected.presentation
