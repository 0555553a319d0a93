"""Finding that two sets of events are the same events on the clocks of two time zones.

Both have the columns `learner`, `resource` and `time`. They may cover different periods, and one may be filtered by
user, activity or action. Daylight saving changes the offset within a log, so each event gets its own.
"""

from typing import NamedTuple

import polars as pl

from ..ontology.schema import DAY

HOUR = 3600
OFFSET_STEP_MINUTES = 15
"""Every zone differs from UTC by a multiple of this."""
MAX_OFFSET, MAX_USUAL_OFFSET = 26 * HOUR, 14 * HOUR
MAX_OFFSET_COUNT = 6
MIN_EVIDENCE, MIN_EVIDENCE_FOR_UNUSUAL_OFFSET = 3, 10
"""Each pair of a learner and a resource with a matched event counts 1, and so does each match of the seconds."""
MIN_COVERAGE, MIN_SINGLE_OFFSET_COVERAGE = 0.8, 0.25
"""The matched fraction of one side's events, in the period that both sides cover."""

PAIR = ["learner", "resource"]
ENTRY = [*PAIR, "minute"]
MINUTE = (pl.col("time") // 60).alias("minute")
time, offset = pl.col("time"), pl.col("offset")


class Alignment(NamedTuple):
    matches: pl.DataFrame
    """The `learner`, `resource`, `minute` and `time` of each matched event, and the `offset` in seconds to add."""

    @property
    def offsets(self) -> list[int]:
        """The most frequent first."""
        counts = self.matches.group_by("offset").len()
        return counts.sort("len", "offset", descending=True)["offset"].to_list()

    def get_offsets(self, rows: pl.DataFrame, extrapolate: bool = True) -> pl.Series:
        """Return each row's offset. An unmatched row takes that of the nearest match or, without `extrapolate`, 0."""
        rows = rows.select(pl.col("^(learner|resource|time)$"), MINUTE)
        own = pl.lit(None, pl.Int64)
        if "resource" in rows.columns:
            own = rows.join(self.matches, on=ENTRY, how="left", maintain_order="left")["offset"]
        nearest = pl.lit(0)
        if extrapolate:
            times = self.matches["time"]
            midpoints = (times[:-1] + times[1:]) // 2
            nearest = self.matches["offset"].gather(midpoints.search_sorted(rows["time"].fill_null(0)))
        return rows.with_columns(offset=pl.coalesce(own, nearest))["offset"]


def find_alignment(moving: pl.DataFrame, fixed: pl.DataFrame, accept_weak_evidence: bool) -> Alignment | None:
    """Return how to move `moving` onto the clock of `fixed`, or None if nothing shows that the clocks differ.

    Weak evidence is a match of all events of one side, where that side has too few for `MIN_EVIDENCE`.
    """
    all_moving, all_fixed = _group_by_minute(moving), _group_by_minute(fixed)
    moving, fixed = _select_comparable(all_moving, all_fixed), _select_comparable(all_fixed, all_moving)
    if moving.is_empty() or fixed.is_empty():
        return None
    times = moving["minute"] * 60, fixed["minute"] * 60
    if _compute_coverage(len(moving.join(fixed, on=ENTRY)), *times, 0) == 1:
        return None
    candidates = _find_candidates(moving, fixed)
    offsets = _select_offsets(candidates, *times)
    matches = _match_entries(candidates.filter(offset.is_in(offsets)))
    if not (matches["offset"] != 0).any():
        return None
    alignment = Alignment(matches.sort("time").select(*ENTRY, "time", "offset"))
    if _compute_coverage(len(matches), (times[0] + alignment.get_offsets(moving)).sort(), times[1], 0) < MIN_COVERAGE:
        return None
    is_usual = abs(offsets[0]) <= MAX_USUAL_OFFSET
    is_strong = _count_evidence(matches) >= (MIN_EVIDENCE if is_usual else MIN_EVIDENCE_FOR_UNUSUAL_OFFSET)
    is_whole = len(matches) == len(all_fixed) or len(matches) == len(all_moving) > 1
    is_weak = is_whole and is_usual and abs(offsets[0]) >= HOUR
    return alignment if is_strong or (is_weak and accept_weak_evidence) else None


def _group_by_minute(events: pl.DataFrame) -> pl.DataFrame:
    return events.drop_nulls("time").group_by(*PAIR, MINUTE).agg(time.min())


def _select_comparable(entries: pl.DataFrame, other: pl.DataFrame) -> pl.DataFrame:
    """Keep the learners and resources that `other` also has, and number the entries by time."""
    for column in PAIR:
        entries = entries.join(other, on=column, how="semi")
    return entries.sort("time", *PAIR).with_row_index()


def _compute_coverage(match_count: int, moving_times: pl.Series, fixed_times: pl.Series, shift: int) -> float:
    """Both series are sorted. Only the side with fewer events in the common period counts, as it may be filtered."""

    def count_between(times: pl.Series, first: int, last: int) -> int:
        return times.search_sorted(last, "right") - times.search_sorted(first, "left")

    moving_count = count_between(moving_times, fixed_times[0] - shift, fixed_times[-1] - shift)
    fixed_count = count_between(fixed_times, moving_times[0] + shift, moving_times[-1] + shift)
    return match_count / max(min(moving_count, fixed_count), 1)


def _find_candidates(moving: pl.DataFrame, fixed: pl.DataFrame) -> pl.DataFrame:
    """Pair each entry with those that could be it in another zone. Buckets keep the join linear in the entries."""
    phase, bucket = pl.col("minute") % OFFSET_STEP_MINUTES, time // MAX_OFFSET
    neighbours = pl.concat(fixed.with_columns(phase=phase, bucket=bucket + step) for step in (-1, 0, 1))
    pairs = moving.with_columns(phase=phase, bucket=bucket).join(
        neighbours, on=[*PAIR, "phase", "bucket"], suffix="_fixed"
    )
    second, fixed_second = time % 60, pl.col("time_fixed") % 60
    pairs = pairs.with_columns(offset=(pl.col("minute_fixed") - pl.col("minute")) * 60)
    return pairs.filter(
        offset.abs() <= MAX_OFFSET,
        offset.abs() != DAY,  # a habit, far more often than a zone
        (second == fixed_second) | (second == 0) | (fixed_second == 0),  # some reports have no seconds
    ).select(*ENTRY, "time", "offset", "index", "index_fixed", has_seconds=(second != 0) & (fixed_second != 0))


def _count_evidence(matches: pl.DataFrame) -> int:
    return matches.n_unique(PAIR) + (matches.filter("has_seconds")["time"] % 60).n_unique()


def _select_offsets(candidates: pl.DataFrame, moving_times: pl.Series, fixed_times: pl.Series) -> list[int]:
    """Choose the offset with most matches, then others for the entries that are unmatched on both sides."""
    selected: list[int] = []

    def is_plausible(shift: int, count: int) -> bool:
        if not selected:
            return _compute_coverage(count, moving_times, fixed_times, shift) >= MIN_SINGLE_OFFSET_COVERAGE
        if shift == 0 or any(abs(shift - other) in (HOUR, HOUR // 2) for other in selected):  # daylight saving
            return True
        return count >= MIN_EVIDENCE and _count_evidence(candidates.filter(offset == shift)) >= MIN_EVIDENCE

    while len(selected) < MAX_OFFSET_COUNT:
        counts = candidates.group_by("offset").len().sort(-pl.col("len").cast(pl.Int64), offset.abs(), offset)
        best = next((shift for shift, count in counts.rows() if is_plausible(shift, count)), None)
        if best is None:
            break
        selected.append(best)
        candidates = _remove_matched(candidates, candidates.filter(offset == best))
    return selected


def _match_entries(candidates: pl.DataFrame) -> pl.DataFrame:
    """Match one to one. A candidate in a longer run of consecutive entries with its offset wins a conflict."""
    position = pl.col("index").rank("dense").cast(pl.Int64)
    candidates = candidates.sort("offset", "index").with_columns(run=position - pl.int_range(pl.len()))
    candidates = candidates.sort(-pl.len().over("offset", "run").cast(pl.Int64), offset.abs(), "index")
    matches = candidates.clear()
    while len(candidates):
        winners = candidates.filter(pl.col("index").is_first_distinct(), pl.col("index_fixed").is_first_distinct())
        matches, candidates = pl.concat([matches, winners]), _remove_matched(candidates, winners)
    return matches


def _remove_matched(candidates: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    for column in ("index", "index_fixed"):
        candidates = candidates.join(matches, on=column, how="anti", maintain_order="left")
    return candidates
