"""The calls that train models, and that mark them."""

from datetime import date
from typing import Any

from ...arguments import AnyPath, as_path
from ...cypher.database import Database
from ...embed.device import DeviceName
lazy from ...embed.job import embed, publish_file, save_snapshot
lazy from ...embed.options import (
    DefaultSettings,
    GcnSettings,
    LkgaSettings,
    MultiscaleSettings,
    PlrecSettings,
    Training,
    TransdSettings,
)
lazy from ...evaluate.experiments import run_experiment
lazy from ...evaluate.findings import Report
lazy from ...evaluate.job import Evaluation, evaluate
lazy from ...evaluate.lab import Lab
lazy from ...evaluate.page import reported
lazy from ...evaluate.protocol import SplitName
lazy from ...evaluate.retrieval.job import Retrieval, benchmark


class TrainingCalls:
    database: Database

    def embed(
        self,
        *models: str,
        device: DeviceName = "auto",
        seed: int = 0,
        plrec: PlrecSettings | None = None,
        transd: TransdSettings | None = None,
        gcn: GcnSettings | None = None,
        lkga: LkgaSettings | None = None,
        multiscale: MultiscaleSettings | None = None,
        default: DefaultSettings | None = None,
        scheduler: str | None = None,
    ) -> dict[str, str]:
        """Train and publish the named models, or all of them. Returns a line about each."""
        given: dict[str, Any] = {"plrec": plrec, "transd": transd, "gcn": gcn, "lkga": lkga, "multiscale": multiscale}
        given["default"] = default
        settings = {name: each for name, each in given.items() if each}
        return embed(self.database, models, Training(device, seed, scheduler=scheduler, **settings))

    def snapshot(self, file: AnyPath, *models: str, with_gender: bool = False) -> list[str]:
        """Save what the named models, or all, train on, for `learngraph.train`. Returns their names."""
        return save_snapshot(
            self.database, as_path(file), models, Training(plrec=PlrecSettings(with_gender=with_gender))
        )

    def publish(self, file: AnyPath) -> dict[str, str]:
        """Publish the models that `learngraph.train` wrote. Returns a line about each."""
        return publish_file(self.database, as_path(file))

    def evaluate(
        self,
        *methods: str,
        split: SplitName = "time",
        cut: date | None = None,
        k: int = 10,
        report: AnyPath | None = None,
        seed: int = 0,
        device: DeviceName = "auto",
        **settings: Any,
    ) -> Evaluation:
        """Mark the named methods, or all, on hidden activity. `settings` are the models', as in `embed`."""
        lab = Lab(self.database, Training(device, seed, **settings), split, cut)
        return reported(lambda: evaluate(lab, methods, k), as_path(report) if report else None)

    def experiment(
        self,
        name: str,
        *,
        data: AnyPath | None = None,
        split: SplitName | None = None,
        cut: date | None = None,
        report: AnyPath | None = None,
        seed: int = 0,
        device: DeviceName = "auto",
        **settings: Any,
    ) -> Report:
        """Run the experiments of a method's paper again. `settings` are the models', as in `embed`."""
        lab = Lab(self.database, Training(device, seed, **settings), split, cut, as_path(data) if data else None)
        return reported(lambda: run_experiment(name, lab), as_path(report) if report else None)

    def benchmark(
        self, *edges: int, output: AnyPath | None = None, seed: int = 0, device: DeviceName = "auto"
    ) -> list[Retrieval]:
        """Time retrieval by traversal and by vectors, on scratch graphs of these sizes that are grown from this one."""
        return benchmark(self.database, edges or [100_000], Training(device, seed), as_path(output) if output else None)
