"""Each paper's experiments. A module's docstring titles its report, and its `run(lab)` yields findings."""

from importlib import import_module

from ...embed import checks
from ...errors import InputError
from ..findings import Report
from ..lab import Lab

EXPERIMENTS = ["plrec", "transd", "lkga", "multiscale", "gcn"]


def run_experiment(name: str, lab: Lab) -> Report:
    checks.known("experiment", [name], EXPERIMENTS)
    module = import_module(f".{name}", __name__)
    if lab.data and not getattr(module, "READS_FILES", False):
        raise InputError(f"The {name} experiment runs on the loaded graph, and takes no --data.")
    title = (module.__doc__ or name).splitlines()[0].removesuffix(".")
    return Report(title, list(module.run(lab)))
