"""The six Felder-Silverman features that clicks can show (PLRec-KL, section 5.3)."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from ...errors import InputError

FEATURES = "communicational", "motivational", "verbal", "visual", "sequential", "global"
BUILT_IN = Path(__file__).with_name("activity_types.toml")


def feature_of_types(extra: Path | str | None = None) -> dict[str, str]:
    """The feature of each activity type. A user's file adds types, or moves them."""
    return _read(BUILT_IN) | (_read(Path(extra)) if extra else {})


def click_shares(clicks: sparse.csr_array, types: Sequence[str | None], feature_of: dict[str, str]) -> np.ndarray:
    """For each learner, the share of their clicks that went to each feature; all zero if none did.

    Shares, because raw counts sort learners by how much they study rather than by how.
    """
    belongs = np.array([[feature_of.get(kind or "") == feature for feature in FEATURES] for kind in types], dtype=float)
    counts = clicks @ belongs.reshape(len(types), len(FEATURES))
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def _read(path: Path) -> dict[str, str]:
    try:
        features = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f'{path} is not TOML such as visual = ["video"]: {error}.') from None
    for feature, types in features.items():
        if feature.lower() not in FEATURES:
            raise InputError(f"{path}: {feature!r} is not one of the features {', '.join(FEATURES)}.")
        if not isinstance(types, list) or not all(isinstance(kind, str) for kind in types):
            raise InputError(f'{path}: {feature} must be a list of activity types, such as ["video"].')
    return {kind.strip().lower(): feature.lower() for feature, types in features.items() for kind in types}
