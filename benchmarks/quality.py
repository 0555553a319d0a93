"""Compare learngraph's methods with implicit's ALS and RecTools' SASRec, on what each learner opens next.

It splits the loaded graph as `learngraph evaluate` does, and marks every entrant's lists of ten by the same code. A
peer trains a model for each presentation that is asked about. Its lists follow our rules: only that presentation's
available resources, none that the learner has opened, and popularity for ties and for whatever it cannot score.

A peer's setting and epochs are chosen by splitting the past once more: a week earlier, or with the next seed. It is
then trained afresh on all of the past. The seconds cover that training and the answers, but not the search, which is
logged to standard error. The peers are installed on first use, in the user's cache folder.
"""

import argparse
import json
import sys
from datetime import date
from functools import cache
from typing import Any, NamedTuple

from exam import Exam, K, Round, Setting

import learngraph
from learngraph.embed.options import Training
from learngraph.evaluate.entrants import ENTRANTS
from learngraph.evaluate.lab import Lab
from learngraph.evaluate.protocol import Protocol
from learngraph.evaluate.trial import open_trial


class Peer(NamedTuple):
    grid: dict[str, list[Any]]
    """The search starts from the first value of each. A half-life is in days, and fades the weight of an event."""
    passes: int


PEERS = {
    "als": Peer(
        {
            "half_life": [7, 0.01, 0.1, 1, 3, 28, None],
            "factors": [16, 2, 4, 8, 32, 64],
            "regularization": [10, 1, 3, 30, 100],
            "alpha": [10, 1, 3, 30, 100],
            "events": ["first", "all"],
        },
        passes=2,
    ),
    "sasrec": Peer(
        {
            "half_life": [3, None],
            "events": ["first", "all"],
            "session_max_len": [10, 30],
            # Its default width of 256 validated no better on MARS, in four times as long.
            "n_factors": [64],
            "n_heads": [2],
            "batch_size": [64],
            "lr": [0.003],
        },
        passes=1,
    ),
}
USUAL_ENTRANTS = ["default", "trending", *PEERS]
PATIENCE = 2
"""Training stops after this many rounds with no better validation figure."""


def best_round(validation: Exam, peer: str, setting: Setting) -> Round:
    rounds = []
    for latest in validation.rounds(peer, setting):
        rounds.append(latest)
        best = max(rounds, key=lambda each: each.ndcg)
        if len(rounds) - rounds.index(best) > PATIENCE:
            break
    print(f"  {peer} validates at {best.ndcg:.3f} with {describe(setting, best.epochs)}", file=sys.stderr)
    return best


def tune(validation: Exam, peer: str, fixed: Setting) -> tuple[Setting, int]:
    """The best setting that is found by changing one thing at a time, and its epochs."""
    grid = PEERS[peer].grid | {name: [value] for name, value in fixed.items()}
    validated = cache(lambda **setting: best_round(validation, peer, setting))
    best = {name: values[0] for name, values in grid.items()}
    for name in [*grid] * PEERS[peer].passes:
        best = max((best | {name: value} for value in grid[name]), key=lambda setting: validated(**setting).ndcg)
    return best, validated(**best).epochs


def describe(setting: Setting, epochs: int) -> str:
    return " ".join(f"{name}={value}" for name, value in (setting | {"epochs": epochs}).items())


def compare(exam: Exam, entrants: list[str], lab: Lab, fixed: dict[str, Setting]) -> None:
    def show(name: str, figures: dict[str, float], seconds: float, note: str = "") -> None:
        ndcg = "{ndcg:.3f} [{ndcg_low:.3f}, {ndcg_high:.3f}]".format_map(figures)
        print(f"{name:<12}{ndcg:<20}{figures['recall']:>8.3f}{seconds:>9.1f}  {note}".rstrip(), flush=True)

    print(f"\n{exam.split.description}\n{'entrant':<12}{f'nDCG@{K}':<20}{'recall':>8}{'seconds':>9}", flush=True)
    if ours := [name for name in entrants if name not in PEERS]:
        with open_trial(lab.database.settings.home, exam.split, lab.training) as trial:
            for name in ours:
                answers = trial.ask(name, k=K)
                show(name, exam.mark(answers.rows), answers.training_seconds + answers.serving_seconds)
    for peer in filter(PEERS.__contains__, entrants):
        setting, epochs = tune(exam.validation, peer, fixed[peer])
        final = next(each for each in exam.rounds(peer, setting) if each.epochs == epochs)
        show(peer, final.figures, final.seconds, describe(setting, epochs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("entrants", nargs="*", default=USUAL_ENTRANTS, help=f"default: {' '.join(USUAL_ENTRANTS)}")
    parser.add_argument(
        "--cut",
        type=date.fromisoformat,
        action="append",
        metavar="YYYY-MM-DD",
        help="the first hidden day of a calendar split; repeat it for several. With none, the split is self-paced",
    )
    parser.add_argument("--seed", type=int, default=0)
    for peer in PEERS:
        advice = 'settings to fix instead of searching, such as {"events": "first"}'
        parser.add_argument(f"--{peer}", type=json.loads, default={}, metavar="JSON", help=advice)
    arguments = parser.parse_args()
    fixed = {peer: getattr(arguments, peer) for peer in PEERS}
    known = [*ENTRANTS, *PEERS]
    if unknown := [name for name in arguments.entrants if name not in known]:
        parser.error(f"there is no entrant called {unknown[0]!r}. Choose from: {', '.join(known)}")

    try:
        with learngraph.connect() as graph:
            lab = Lab(graph.database, Training(seed=arguments.seed))
            for cut in arguments.cut or [None]:
                protocol = Protocol("calendar" if cut else "selfpaced", cut, arguments.seed)
                compare(Exam(lab.graph, protocol), arguments.entrants, lab, fixed)
    except learngraph.LearngraphError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
