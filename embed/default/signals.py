"""What speaks for a resource. A signal is named GROUP.NAME, and has a row for each learner or one for all."""

import numpy as np

from ...ontology.schema import DAY
from .pace import Pace
from .pulse import Pulse
from .trails import DIARY_DAYS, Trails, days_back, shares, summary, unit

Signals = dict[str, np.ndarray]
CELLS_AT_ONCE = 100_000
FEWEST_AT_ONCE, MOST_AT_ONCE = 32, 512


def blocks(pulse: Pulse, learners: int) -> list[slice]:
    """As many learners at a time as keep their signals in the processor's cache."""
    size = min(max(FEWEST_AT_ONCE, CELLS_AT_ONCE // len(pulse.syllabus.items)), MOST_AT_ONCE)
    return [slice(start, start + size) for start in range(0, learners, size)]


def gather_signals(pulse: Pulse, trails: Trails) -> Signals:
    makers = {
        "sequence": _sequence,
        "peers": _peers,
        "season": _season,
        "order": _order,
        "type": _type,
        "knowledge": _knowledge,
        "transd": _transd,
        "learner": _learner,
    }
    if pulse.pace is not Pace.CATCH_UP:
        makers["forecast"] = _forecast
    if pulse.pace is Pace.COHORT:
        makers |= {"trend": _trend, "calendar": _calendar}
    own = {f"{group}.{name}": values for group, make in makers.items() for name, values in make(pulse, trails).items()}
    return pulse.signals | own


def _forecast(pulse: Pulse, trails: Trails) -> Signals:
    """Each forecast, and where the resources that the first expects would lead."""
    inputs = summary(trails)
    signals = {
        name.removeprefix("forecast_"): pulse.facts[name] + pulse.spread(name, inputs)[0]
        for name in pulse.links
        if name.startswith("forecast_")
    }
    likely = shares(signals["week"].clip(min=0) ** 2 * (1 - trails.opened))
    [then], [along] = (pulse.spread(link, likely / _sources(pulse)) for link in ("following", "same_day"))
    return signals | {"then": then, "along": along, "companions": pulse.spread("companions", likely)[0]}


def _sequence(pulse: Pulse, trails: Trails) -> Signals:
    recent = {"last": trails.last, "latest": trails.latest, "newest": trails.newest, "warm": trails.warm}
    done = {"opened": trails.opened, "fresh": trails.fresh, "warm": trails.warm}
    weighted = {name: shares(amounts) / _sources(pulse) for name, amounts in recent.items()}
    return _spread(
        pulse, {"next": weighted, "following": weighted, "same_day": weighted, "leads_in": done, "companions": done}
    )


def _peers(pulse: Pulse, trails: Trails) -> Signals:
    lengths = np.sqrt(_sources(pulse))
    both = pulse.spread("both", shares(trails.opened) / lengths, shares(trails.latest) / lengths) / lengths
    ease = _spread(pulse, {"ease": {"opened": trails.opened, "newest": trails.newest, "used": trails.used}})
    return ease | {"cosine_opened": both[0], "cosine_latest": both[1]}


def _season(pulse: Pulse, trails: Trails) -> Signals:
    """What others first opened on the learner's own study days, and in the time up to their latest."""
    diary = pulse.links["diary"]
    totals = np.ones(DIARY_DAYS, np.float32)
    totals[diary.sources] += diary.weights.sum(axis=1)
    latest = days_back(np.where(np.isinf(trails.last_seen), pulse.now, trails.last_seen), pulse.now)
    before = (np.arange(DIARY_DAYS) - latest[:, None]).astype(np.float32)
    windows = {f"before_{days}": (before >= 0) * (1 - before / days).clip(min=0) for days in (7, 90)}
    *counts, own_days = pulse.spread("diary", *windows.values(), trails.study_days(pulse.now) / totals)
    signals = {name: each / (each.max(axis=1, keepdims=True) + 2) for name, each in zip(windows, counts, strict=True)}
    return signals | {"own_days": own_days}


def _order(pulse: Pulse, trails: Trails) -> Signals:
    opened, count = trails.opened, trails.shape[1]
    place, unopened = np.arange(count, dtype=np.float32), np.cumsum(1 - opened, axis=1)
    near = {"opened": opened, "latest": trails.latest, "warm": trails.warm}
    signals = _spread(pulse, {"ahead": near, "behind": near})
    for name, amounts in (("last", trails.latest), ("newest", trails.newest), ("furthest", opened * place)):
        signals[f"from_{name}"] = unopened - np.take_along_axis(unopened, amounts.argmax(axis=1)[:, None], axis=1)
    return signals | {
        "place": place / count,
        "unopened_before": unopened,
        "gap": place - np.maximum.accumulate(np.where(opened > 0, place, -count), axis=1),
        "chapter_opened": pulse.chapters.mean(opened),
        "chapter_warm": pulse.chapters.mean(trails.warm),
        "chapter_last": pulse.chapters.total(trails.last) * (pulse.chapters.sizes > 0),
    }


def _type(pulse: Pulse, trails: Trails) -> Signals:
    types, share = pulse.types, pulse.signals["popularity.share"]
    taste = (types.total(trails.opened) + 0.5) / (types.total(share) + 0.5)
    return {
        "taste": taste,
        "taste_for_size": taste * (share.sum() + 1) / (trails.opened.sum(axis=1, keepdims=True) + 1),
        "lately": types.total(shares(trails.fresh)),
        "popularity": types.mean(share),
    }


def _knowledge(pulse: Pulse, trails: Trails) -> Signals:
    right, wrong = trails.answers
    weak, answered = pulse.spread("taught_by", wrong / (right + wrong + 1), (right + wrong).clip(max=1))
    done = {"opened": trails.opened, "latest": trails.latest}
    return {"weak": weak, "answered": answered} | _spread(pulse, {"same_points": done, "prepares": done})


def _transd(pulse: Pulse, trails: Trails) -> Signals:
    return _spread(pulse, {"alike": {"opened": shares(trails.opened), "latest": shares(trails.latest)}})


def _learner(pulse: Pulse, trails: Trails) -> Signals:
    """The same for all resources: they tell the network how far to trust the other signals."""
    size, share = trails.opened.sum(axis=1), pulse.signals["popularity.share"]
    figures = {
        "opened": size,
        "against_class": (size + 1) / (share.sum() + 1),
        "of_catalogue": size / trails.shape[1],
        "mainstream": shares(trails.opened) @ share,
        "warm": trails.warm.sum(axis=1),
        "fresh": trails.fresh.sum(axis=1),
        "used": trails.used.sum(axis=1) / (size + 1),
        "revisiting": (unit(trails.latest) * unit(trails.newest)).sum(axis=1),
    }
    return {name: values[:, None] for name, values in figures.items()}


def _trend(pulse: Pulse, trails: Trails) -> Signals:
    rate, age = pulse.signals["trend.rate_3"], np.nan_to_num(pulse.signals["trend.mean_age"])
    fresh = shares(trails.fresh)
    since_first = (pulse.now - trails.first).clip(min=0).astype(np.float32)  # a post can be later than the pulse
    return {
        "behind_learner": pulse.signals["trend.mean_age"] - (fresh @ age)[:, None],
        "learners_lag": (fresh * (age - since_first)).sum(axis=1, keepdims=True),
        "keeping_up": (trails.opened @ shares(rate[None])[0])[:, None],
        "days_away": (pulse.now - trails.last_seen).clip(0, 365)[:, None],
        "of_companions": pulse.spread("companions", rate[None])[0],
        "of_type": pulse.types.mean(rate),
        "of_chapter": pulse.chapters.mean(rate),
    }


def _calendar(pulse: Pulse, trails: Trails) -> Signals:
    due = np.array(list(pulse.syllabus.deadlines.values()), dtype=float) / DAY - pulse.now
    coming, past = due == min(due[due > 0], default=np.nan), due == max(due[due <= 0], default=np.nan)
    return {
        name: (trails.submitted @ (which / (which.sum() or np.nan)))[:, None] if len(due) else np.array([np.nan])
        for name, which in (("submitted_next", coming), ("submitted_last", past))
    }


def _sources(pulse: Pulse) -> np.ndarray:
    """To turn a count of learners who went on from a resource into a share."""
    return pulse.signals["popularity.openers"] + 3


def _spread(pulse: Pulse, uses: dict[str, Signals]) -> Signals:
    return {
        f"{link}_{name}": values
        for link, amounts in uses.items()
        for name, values in zip(amounts, pulse.spread(link, *amounts.values()), strict=True)
    }
