"""What a user may choose about an evaluation."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, get_args

from ..embed import checks
from ..errors import InputError

SplitName = Literal["time", "calendar", "selfpaced", "random", "click"]


@dataclass(frozen=True)
class Protocol:
    split: SplitName = "time"
    """`time` is `calendar` or `selfpaced`, whichever suits the data."""
    cut: date | None = None
    """The first hidden day of a `calendar` split."""
    seed: int = 0

    def __post_init__(self) -> None:
        checks.one_of("The split", self.split, get_args(SplitName))
        checks.whole("The seed", self.seed, least=0)
        if self.cut is not None and not isinstance(self.cut, date):
            raise InputError(f"The cut must be a date, not {self.cut!r}.")
        if self.cut and self.split not in ("time", "calendar"):
            raise InputError(f"A cut is a day of the calendar, so it does not go with the {self.split} split.")
