"""What each learner should study next, and why, from a Neo4j knowledge graph.

with learngraph.connect() as graph:
    graph.etl("exports/")
    graph.embed()
    for row in graph.recommend("11391"):
        print(row.title, row.reason)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import (
    ClusterError,
    DatabaseError,
    DownloadError,
    InputError,
    LearngraphError,
    NotFoundError,
    NotReadyError,
    UnsupportedError,
)

if TYPE_CHECKING:
    from .app.api import Learngraph, connect
    from .cypher.status import Status
    from .embed.default.settings import DefaultSettings
    from .embed.gcn.settings import GcnSettings
    from .embed.lkga.settings import LkgaSettings
    from .embed.multiscale.settings import MultiscaleSettings
    from .embed.offline import train
    from .embed.plrec.settings import Node2VecSettings, PlrecSettings
    from .embed.transd.settings import TransdSettings
    from .etl.report import LoadReport
    from .recommend.default.explanation import Contribution, Explanation
    from .recommend.results import LearningStyle, Recommendation, Recommendations
    from .recommend.similar import Similar

# Imported at first use, so that `learngraph --help` does not wait for them.
_MODULE_OF = {
    **dict.fromkeys(("connect", "Learngraph"), ".app.api"),
    **dict.fromkeys(("LearningStyle", "Recommendation", "Recommendations"), ".recommend.results"),
    **dict.fromkeys(("Contribution", "Explanation"), ".recommend.default.explanation"),
    "DefaultSettings": ".embed.default.settings",
    "GcnSettings": ".embed.gcn.settings",
    "LkgaSettings": ".embed.lkga.settings",
    "LoadReport": ".etl.report",
    "MultiscaleSettings": ".embed.multiscale.settings",
    "Node2VecSettings": ".embed.plrec.settings",
    "PlrecSettings": ".embed.plrec.settings",
    "Similar": ".recommend.similar",
    "train": ".embed.offline",
    "Status": ".cypher.status",
    "TransdSettings": ".embed.transd.settings",
}
__all__ = [
    "ClusterError",
    "Contribution",
    "DatabaseError",
    "DefaultSettings",
    "DownloadError",
    "Explanation",
    "GcnSettings",
    "InputError",
    "Learngraph",
    "LearngraphError",
    "LearningStyle",
    "LkgaSettings",
    "LoadReport",
    "MultiscaleSettings",
    "Node2VecSettings",
    "NotFoundError",
    "NotReadyError",
    "PlrecSettings",
    "Recommendation",
    "Recommendations",
    "Similar",
    "Status",
    "TransdSettings",
    "UnsupportedError",
    "connect",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name], __name__), name)
