"""Which ranker answers in a presentation at a moment, and what a reader is told if it is not the network."""

from datetime import UTC, date, datetime
from typing import NamedTuple

from ...cypher.bookkeeping import read_state
from ...cypher.database import Database
from ...cypher.models import fetch_model
from ...embed.default.model import BLEND, NETWORK, OF_THE_PAST, DefaultModel
from ...embed.default.network import Network
from ...embed.default.pace import Pace, is_at_end
from ...embed.default.pulse import Pulse
from ..class_size import format_small_class_note
from .classroom import Classroom


class Choice(NamedTuple):
    name: str
    network: Network | None
    notes: list[str]


def choose(database: Database, model: DefaultModel | None, classroom: Classroom, as_of: int | None) -> Choice:
    """A small class uses no trained model, as training has seen its learners' activity."""
    pulse = classroom.pulse
    notes, where = _about_pace(pulse), pulse.syllabus.presentation
    if classroom.is_small or model is None:
        return Choice(BLEND, None, [format_small_class_note(where)])

    def simple(name: str, why: str) -> Choice:
        return Choice(name, None, [*notes, why])

    train = "learngraph embed default"
    if as_of is not None and model.seen_until >= as_of:
        train += f" --as-of {_day(as_of)}"
        if (moment := _latest_training(database, as_of)) is None:
            return simple(
                BLEND,
                f"`{BLEND}` answered, as the model has seen activity up to {_day(model.seen_until)}. "
                f"For a network that has not: {train}",
            )
        model = DefaultModel.of(fetch_model(database, f"{OF_THE_PAST}{moment}"))
        notes.append(f"This uses the model that was trained as of {_day(moment)}.")
    if not (verdict := model.verdicts.get(pulse.pace)):
        return simple(BLEND, f"`{BLEND}` answered in {where}, as no class was {pulse.pace} at training. Run: {train}")
    if verdict.ranker == NETWORK:
        return Choice(NETWORK, model.networks[pulse.pace], notes)
    if NETWORK in verdict.ndcg:
        why = f"it beat the network in validation, {verdict.ndcg[verdict.ranker]:.3f} to {verdict.ndcg[NETWORK]:.3f}"
    else:
        why = "there was too little history to train the network"
    return simple(verdict.ranker, f"`{verdict.ranker}` answered in {where}, as {why}.")


def _about_pace(pulse: Pulse) -> list[str]:
    if pulse.pace is not Pace.CATCH_UP:
        return []
    why = "has reached its end" if is_at_end(pulse.syllabus, pulse.now) else "has events with no times"
    return [f"{pulse.syllabus.presentation} {why}, so its lists are of what learners have missed."]


def _latest_training(database: Database, as_of: int) -> int | None:
    """The latest moment, up to this one, as of which a model was trained."""
    names = [name for name, _ in read_state(database).models if name.startswith(OF_THE_PAST)]
    earlier = [moment for name in names if (moment := int(name.removeprefix(OF_THE_PAST))) <= as_of]
    return max(earlier, default=None)


def _day(moment: int) -> date:
    return datetime.fromtimestamp(moment, UTC).date()
