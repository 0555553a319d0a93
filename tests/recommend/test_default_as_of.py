"""What the default ranker would have said on a past day."""

from datetime import date

import pytest
from schools import catalogue, day, events, quizzing, studying
from support import rows, run, write

from learngraph import DefaultSettings, InputError, NotFoundError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
CUT = 9


def test_lists_are_those_of_a_database_that_ends_there_whatever_comes_later(graph, tmp_path):
    def load(name, is_kept):
        def table(header, lines):
            return " ".join([f"{header},time", *(f"{line},{day(when)}" for line, when in lines if is_kept(when))])

        visits = [*studying(8, 20), ("l0", "r0", CUT), ("l1", "early", 2), ("l1", "a-late-one", CUT)]
        visits += [("walk-in", "r0", 3), ("late-walk-in", "r0", 12)]
        folder = write(
            tmp_path / name,
            resources=catalogue(12),
            more_resources="resource,concepts r9,k",
            exercises="exercise,course,concepts e,C,k f,C,k",
            assessments=f"assessment,course,due essay,C,{day(12)}",
            enrolments=table("learner,course", [("idle,C", CUT - 1), ("late,C", CUT)]),
            events=table("learner,resource,course", [(f"{who},{what},C", when) for who, what, when in visits]),
            answers=table("learner,exercise,correct", [("l0,e,0", 3), ("l0,e,1", 10), ("l0,f,0", CUT)]),
            submissions=table("learner,assessment", [("l0,essay", 5), ("l1,essay", 11)]),
        )
        graph.etl(folder)

    def ask(**when):
        everyone = list(graph.recommend_all(99, reasons=True, **when))
        alone = [graph.recommend(learner, 99, **when).rows for learner in ("l0", "l1", "idle")]
        return everyone, alone, graph.explain("l0", "r9", **when)._replace(notes=[], query="")

    load("earlier", lambda when: when < CUT)
    graph.embed("default")
    expected = ask()
    assert "you missed 1 of 1" in str(expected[2])
    load("later", lambda when: when >= CUT)
    assert ask() != expected
    assert ask(as_of=day(CUT)) == expected

    for learner in ("late", "late-walk-in"):
        answer = graph.recommend(learner, as_of=day(CUT))
        assert (answer.rows, answer.notes) == ([], [f"{learner} had not yet registered for C."])
        with pytest.raises(NotFoundError, match="had not yet registered"):
            graph.explain(learner, "r1", as_of=day(CUT))
    with pytest.raises(NotFoundError, match="no resource 'a-late-one'"):
        graph.explain("l0", "a-late-one", as_of=day(CUT))


def test_a_model_that_has_seen_the_day_is_not_used_and_one_trained_as_of_it_is(graph, tmp_path):
    def ask(as_of=None):
        answer = graph.recommend("l59", as_of=as_of)
        return answer.rows, graph.explain("l59", answer[0].resource, as_of=as_of).ranker, " ".join(answer.notes)

    tables = quizzing()
    graph.etl(write(tmp_path / "earlier", **tables))
    graph.embed("default", device="cpu")
    then = ask()
    assert then[1:] == ("network", "")
    graph.etl(write(tmp_path / "later", events=events((f"l{who}", "r58", 42) for who in range(60))))
    assert ask(day(42)) == then

    graph.embed("default", device="cpu")
    now = ask()
    assert ask(day(43)) == now
    assert ask(day(42))[1:] == (
        "blend",
        f"`blend` answered, as the model has seen activity up to {day(42)}. "
        f"For a network that has not: learngraph embed default --as-of {day(42)}",
    )

    graph.embed("default", device="cpu", default=DefaultSettings(as_of=day(42)))
    assert ask(day(42)) == (*then[:2], f"This uses the model that was trained as of {day(42)}.")
    assert ask(day(41))[1] == "blend"
    assert ask() == now


def test_the_commands_take_a_day_and_the_latest_model_before_it_is_picked(graph, tmp_path):
    graph.etl(write(tmp_path, events=events(studying(8, 20))))
    graph.embed("default")
    for cut in (day(4), day(12), date(2001, 1, 1)):
        graph.embed("default", default=DefaultSettings(as_of=cut))
    assert run(graph, "embed", "default", "--as-of", day(8)).returncode == 0
    assert rows(graph, "MATCH (m:_Model) RETURN count(m)") == [(5,)]
    done = run(graph, "recommend", "l0", "--revisit", "--as-of", day(10))
    assert (done.returncode, f"trained as of {day(8)}" in done.stderr) == (0, True)
    assert graph.recommend("l0", revisit=True, as_of=day(2)).notes == [
        "This uses the model that was trained as of 2001-01-01.",
        f"`blend` answered in C, as no class was cohort at training. Run: learngraph embed default --as-of {day(2)}",
    ]


def test_other_methods_refuse_a_day(trained):
    for ask in (
        lambda: trained.recommend("s122", method="plrec", as_of=day(0)),
        lambda: trained.recommend("s122", chapters=True, as_of=day(0)),
        lambda: trained.recommend_all(method="popular", as_of=day(0)),
        lambda: trained.embed(default=DefaultSettings(as_of=day(0))),
        lambda: trained.embed("default", "plrec", default=DefaultSettings(as_of=day(0))),
    ):
        with pytest.raises(InputError, match="Only default .* as of a past day"):
            ask()
