"""What a user may choose about training."""

from dataclasses import dataclass, field

from . import checks
from .default.settings import DefaultSettings
from .device import DeviceName
from .gcn.settings import GcnSettings
from .lkga.settings import LkgaSettings
from .multiscale.settings import MultiscaleSettings
from .plrec.settings import PlrecSettings
from .transd.settings import TransdSettings


@dataclass(frozen=True)
class Training:
    device: DeviceName = "auto"
    seed: int = 0
    plrec: PlrecSettings = field(default_factory=PlrecSettings)
    transd: TransdSettings = field(default_factory=TransdSettings)
    gcn: GcnSettings = field(default_factory=GcnSettings)
    lkga: LkgaSettings = field(default_factory=LkgaSettings)
    multiscale: MultiscaleSettings = field(default_factory=MultiscaleSettings)
    default: DefaultSettings = field(default_factory=DefaultSettings)
    scheduler: str | None = None
    """The address of a Dask cluster, on which `default` replays the past."""

    def __post_init__(self) -> None:
        checks.whole("The seed", self.seed, least=0)
