"""Where the data lives, as the environment says."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs


def _variable(name: str, default: str = "") -> str:
    return os.environ.get(name) or default


def default_home() -> Path:
    return Path(_variable("LEARNGRAPH_HOME", platformdirs.user_data_dir("learngraph")))


def cache_folder() -> Path:
    """Downloads are shared by every home of one user."""
    return Path(_variable("LEARNGRAPH_CACHE", platformdirs.user_cache_dir("learngraph"))).expanduser().resolve()


def read_environment_keys() -> list[str]:
    """Not part of `Settings`, which is sent to a cluster's workers."""
    return _variable("LEARNGRAPH_KEY").split()


@dataclass(frozen=True)
class Settings:
    """With a `uri`, your own Neo4j server; without one, the embedded server in `home`."""

    home: Path = field(default_factory=default_home)
    uri: str = field(default_factory=lambda: _variable("NEO4J_URI"))
    username: str = field(default_factory=lambda: _variable("NEO4J_USERNAME", "neo4j"))
    password: str = field(default_factory=lambda: _variable("NEO4J_PASSWORD"), repr=False)
    database: str = field(default_factory=lambda: _variable("NEO4J_DATABASE"))
