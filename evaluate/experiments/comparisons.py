"""The tables in which experiments set methods side by side."""

from collections.abc import Sequence

import polars as pl

from ..findings import Finding, Plot
from ..trial import Answers, Trial


def side_by_side(trial: Trial, answers: dict[str, Answers], k: int = 10) -> pl.DataFrame:
    return pl.DataFrame({"method": name} | trial.mark(each, k) for name, each in answers.items())


def by_length(
    title: str, trial: Trial, answers: dict[str, Answers], lengths: Sequence[int], figures: Sequence[str]
) -> Finding:
    """Each method's figures with its lists cut to each length."""
    table = pl.DataFrame(
        {"method": name, "k": k} | trial.mark(each, k) for name, each in answers.items() for k in lengths
    )
    return Finding(title, table, plot=Plot("lines", "k", figures, series="method"), printed=False)


def described(trial: Trial) -> str:
    return f"{trial.description} {len(trial.asked):,} lists."
