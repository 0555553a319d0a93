"""Learning styles: K-means over learners' click shares (PLRec-KL, sections 5.3 and 6.2)."""

from dataclasses import dataclass, fields

import numpy as np

from .style_features import FEATURES

NO_STYLE = -1
OUTLIER_DEVIATIONS = 10
CLUSTER_COUNTS = range(2, 11)
LEARNERS_A_STYLE = 10
"""With fewer on average, the association rules within a style would be noise."""
SAMPLE = 3_000
"""The silhouette takes time by the square of the learners, so it and the plot use this many."""
MAX_FITTED_COUNT = 30_000
"""K-means fits its centroids to at most this many random learners, and then assigns all."""
STRONG = 0.5
"""Standard deviations above the mean at which a feature is worth naming."""


@dataclass(frozen=True)
class Styles:
    names: np.ndarray
    centroids: np.ndarray
    """In click shares, a column for each feature."""
    spread: np.ndarray
    """Each feature's standard deviation: distances are measured in these."""
    sizes: np.ndarray
    sweep: np.ndarray
    """A row for each K that was tried: K, silhouette, Calinski-Harabasz."""

    def classify(self, shares: np.ndarray, within: float = np.inf) -> np.ndarray:
        """The nearest style for each row of shares; NO_STYLE with no clicks, or no style `within` some deviations."""
        if not len(self.names):
            return np.full(len(shares), NO_STYLE)
        distances = np.stack([(((shares - centroid) / self.spread) ** 2).sum(axis=1) for centroid in self.centroids])
        return np.where(shares.any(axis=1) & (distances.min(axis=0) <= within**2), distances.argmin(axis=0), NO_STYLE)

    def flattened(self, shares: np.ndarray) -> np.ndarray:
        """Some learners on their first two principal components."""
        points = (shares - shares.mean(axis=0)) / self.spread
        return points @ np.linalg.eigh(points.T @ points).eigenvectors[:, [-1, -2]]

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {f"style_{field.name}": getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Styles":
        return cls(*(arrays[f"style_{field.name}"] for field in fields(cls)))


def fit_styles(shares: np.ndarray, clusters: int | None, seed: int) -> Styles:
    """Cluster into `clusters` styles, or into the K whose silhouette and Calinski-Harabasz are best together."""
    shares = shares[shares.any(axis=1)]
    if not len(shares):
        return Styles(
            np.array([], dtype=str), shares, np.ones(len(FEATURES)), np.array([], dtype=int), np.empty((0, 3))
        )
    mean, spread = shares.mean(axis=0), shares.std(axis=0)
    spread[spread < 1e-9] = 1
    shares = shares[(np.abs(shares - mean) <= OUTLIER_DEVIATIONS * spread).all(axis=1)]
    points = (shares - mean) / spread
    order = np.random.default_rng(seed).permutation(len(points))

    most = min(len(np.unique(points.round(6), axis=0)), len(points) - 1)
    counts = (
        [min(clusters, most)]
        if clusters
        else [k for k in CLUSTER_COUNTS if k <= min(most, len(points) // LEARNERS_A_STYLE)]
    )
    labels, sweep = _best_clustering(points, [k for k in counts if k > 1], order, seed)

    sizes = np.bincount(labels)
    largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    centroids = np.array([shares[labels == label].mean(axis=0) for label in largest_first])
    strengths = (centroids - mean) / spread if len(centroids) > 1 else centroids
    return Styles(np.array(_names(strengths)), centroids, spread, sizes[largest_first], sweep)


def _best_clustering(
    points: np.ndarray, counts: list[int], order: np.ndarray, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    if not counts:
        return np.zeros(len(points), dtype=int), np.empty((0, 3))
    from sklearn.cluster import KMeans
    from sklearn.metrics import calinski_harabasz_score, pairwise_distances, silhouette_score
    from threadpoolctl import threadpool_limits

    sample, fitted = order[:SAMPLE], points[np.sort(order[:MAX_FITTED_COUNT])]
    with threadpool_limits(1, "openmp"):  # with more threads, the sums depend on which finishes first
        tried = [KMeans(k, n_init=3, random_state=seed % 2**32).fit(fitted).predict(points) for k in counts]  # pyright: ignore[reportArgumentType]
    distances = pairwise_distances(points[sample])

    def silhouette(labels: np.ndarray) -> float:
        return float(silhouette_score(distances, labels, metric="precomputed")) if np.ptp(labels) else 0

    scores = np.array([(silhouette(labels[sample]), calinski_harabasz_score(points, labels)) for labels in tried])
    # As in the paper, a loss in one score is weighed against a gain in the other by relative size.
    best = (scores / np.maximum(scores.max(axis=0), 1e-9)).sum(axis=1).argmax()
    return np.asarray(tried[best]), np.column_stack([counts, scores])


def _names(strengths: np.ndarray) -> list[str]:
    """Each style is named by its strongest feature, and its second if that is strong too."""
    names: list[str] = []
    for row in strengths:
        first, second = np.argsort(-row, kind="stable")[:2]
        name = f"{FEATURES[first]}-{FEATURES[second]}" if row[second] > STRONG else FEATURES[first]
        namesakes = sum(other.partition(" ")[0] == name for other in names)
        names.append(f"{name} {namesakes + 1}" if namesakes else name)
    return names
