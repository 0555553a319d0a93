"""The picture of the learning styles (PLRec-KL, figures 11 and 12)."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ...errors import InputError
from .styles import Styles


def plot_styles(styles: Styles, shares: np.ndarray, path: Path) -> None:
    """Learners on the first two principal components of their features, beside the scores of each K."""
    figure = Figure(figsize=(11, 4.5), layout="constrained")
    learners, sweep = figure.subplots(1, 2, width_ratios=(3, 2))

    flat, labels = styles.flattened(shares), styles.classify(shares)
    for label, name in enumerate(styles.names):
        learners.scatter(*flat[labels == label].T, s=9, alpha=0.6, linewidths=0, label=name)
    learners.set(title="Learners by style", xlabel="first principal component", ylabel="second principal component")
    learners.legend(markerscale=2)

    counts, *scores = styles.sweep.T
    sweep.set(title=f"Number of styles: {len(styles.names)}", xlabel="K", xticks=counts)
    for axes, name, values, colour in zip(
        (sweep, sweep.twinx()), ("silhouette", "Calinski-Harabasz"), scores, ("C3", "C0"), strict=True
    ):
        axes.plot(counts, values, "o-", color=colour)
        axes.set_ylabel(name, color=colour)
    try:
        figure.savefig(path, dpi=130)
    except (OSError, ValueError) as error:
        raise InputError(f"The plot cannot be written to {path}: {error}") from None
