import numpy as np
import pytest
from devices import on_each_device
from support import write

from learngraph import GcnSettings, InputError, UnsupportedError
from learngraph.embed.gcn.attempts import Attempts
from learngraph.evaluate.experiments import gcn, gcn_as_published


def test_a_cut_learner_loses_their_last_first_attempts_and_all_that_followed():
    # Of 7 exercises 5 stay known, with the retry of 0 before the cut but not that of 1 after it.
    history = [0, 1, 2, 3, 4, 0, 5, 1, 5, 6]
    made = Attempts(np.arange(2).repeat(10), np.tile(history, 2), np.arange(20), np.arange(20) % 2.0, 2)
    past, hidden = gcn.hide_the_latest(made, np.random.default_rng(0))  # draws 0.64 and 0.27: the second is cut
    assert (past.time.tolist(), hidden.time.tolist()) == (list(range(16)), [16, 19])


def test_calibration_groups_answers_by_forecast():
    table = gcn.calibration({"m": np.array([0.9, 0.2, 0.7, 0.4])}, np.array([1.0, 0, 1, 1]), bins=2)
    assert table.rows()[:2] == [("m", pytest.approx(0.3), 0.5), ("m", 0.8, 1)]


@on_each_device
def test_where_the_text_gives_the_answer_away_every_model_finds_it(graph, tmp_path, monkeypatch, device):
    monkeypatch.setattr(gcn_as_published, "ITERATIONS", (1, 60))
    texts = "add+two+small+numbers", "prove+this+theorem+by+induction"
    exercises = " ".join(f"e{at},{texts[at % 2]}" for at in range(10))
    graph.etl(write(tmp_path / "1", exercises=f"exercise,stem {exercises}", answers="learner,exercise,correct a,e0,1"))
    with pytest.raises(UnsupportedError, match="cannot run: there are too few answers"):
        graph.experiment("gcn")
    with pytest.raises(InputError, match="no --split"):
        graph.experiment("gcn", split="random")

    answers = " ".join(f"s{who},e{at},{1 - at % 2}" for who in range(12) for at in range(10))
    graph.etl(write(tmp_path / "2", answers=f"learner,exercise,correct {answers}"))
    report = graph.experiment("gcn", report=tmp_path / "gcn.html", seed=2**64, device=device, gcn=GcnSettings(steps=5))
    by_threshold, by_iteration, ablations, _ = (finding.table for finding in report.findings)
    assert by_threshold.filter(threshold="0.9").row(0)[:3] == ("0.9", 2 * 10, 1)  # two cliques of five
    assert (len(by_iteration), ablations["auc"].to_list()) == (5 * 2, [1] * 5)
    assert (tmp_path / "gcn.html").read_text(encoding="utf-8").count("<img") == 4
    assert graph.cypher("MATCH (model:_Model) RETURN model") == []
