"""What training decided: for each pace, which ranker answers, and how all of them did."""

from dataclasses import dataclass
from typing import NamedTuple

from ...ontology.model import Model
from .network import Network
from .pace import Pace

NAME = "default"
OF_THE_PAST = f"{NAME}@"
"""Before the moment, in the name of a model that was trained as of one."""
NETWORK, BLEND = "network", "blend"


class Verdict(NamedTuple):
    ranker: str
    lists: int
    """How many it was chosen on."""
    ndcg: dict[str, float]
    """Of each ranker. Empty if the lists were too few to choose by."""


@dataclass(frozen=True)
class DefaultModel:
    verdicts: dict[Pace, Verdict]
    networks: dict[Pace, Network]
    """Those that won."""
    seen_until: int
    """The time of the latest activity in training."""

    def stored(self, as_of: int | None) -> Model:
        arrays = {f"{pace}/{name}": each for pace in self.networks for name, each in self.networks[pace].arrays.items()}
        name = NAME if as_of is None else f"{OF_THE_PAST}{as_of}"
        return Model(name, {"verdicts": self.verdicts, "seen_until": self.seen_until}, arrays)

    @classmethod
    def of(cls, model: Model) -> "DefaultModel":
        arrays = {}
        for path, array in model.arrays.items():
            pace, name = path.split("/")
            arrays.setdefault(Pace(pace), {})[name] = array
        verdicts = {Pace(pace): Verdict(*verdict) for pace, verdict in model.settings["verdicts"].items()}
        return cls(verdicts, {pace: Network.of(own) for pace, own in arrays.items()}, model.settings["seen_until"])
