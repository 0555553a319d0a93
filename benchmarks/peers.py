"""Other libraries, each in an environment of its own in the user's cache folder, installed on first use."""

import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from uv import find_uv_bin

PYTHON_VERSIONS = ">=3.11,<3.13"
"""Those for which every peer has wheels. uv takes an installed one, or else downloads one."""
INSTALLS = {
    "gensim": ["gensim==4.4.0"],
    "als": ["implicit==0.7.3"],
    "sasrec": ["rectools[torch]==0.19.0"],
    "fastnode2vec": ["fastnode2vec==0.0.7"],
    "pecanpy": ["pecanpy==2.0.9 numpy<2"],
    "node2vec": ["node2vec==0.5.0"],
    # Later releases walk with pyg-lib, which has no q and is not in the package index. This needs a C++ compiler.
    "geometric": ["torch-geometric==2.6.1 torch<2.16 scipy setuptools", "--no-build-isolation torch-cluster==1.6.3"],
    "pykeen": ["pykeen==1.11.1"],
    "ripplenet": ["recbole==1.2.1 numpy<2 pandas<3 scipy<1.13 setuptools<81"],
}
"""The arguments of each `pip install`."""
# These two tie gensim's BLAS to one kind of processor. Left to choose, it takes the fastest code for this one.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")}


@cache
def python_with(library: str) -> Path:
    if library not in INSTALLS:
        return Path(sys.executable)
    home = user_cache_path("learngraph") / "peers" / library
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    uv = [find_uv_bin(), "--quiet"]
    if not python.exists():
        subprocess.run([*uv, "venv", "--clear", "--no-project", "--python", PYTHON_VERSIONS, home], check=True)
    for arguments in INSTALLS[library]:
        subprocess.run([*uv, "pip", "install", "--python", python, *arguments.split()], check=True)
    return python


def command(runner: str, library: str, *arguments: object) -> list[str]:
    """-P keeps the files of this folder from shadowing a package."""
    script = Path(__file__).with_name("runners") / f"{runner}.py"
    return list(map(str, [python_with(library), "-P", script, library, *arguments]))


def run(runner: str, library: str, **given: object) -> dict[str, np.ndarray]:
    """Arrays go to the runner in one file, and come back in another."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(Path(folder, "given.npz"), **given)
        subprocess.run(command(runner, library, "given.npz", "result.npz"), check=True, env=ENVIRONMENT, cwd=folder)
        with np.load(Path(folder, "result.npz")) as result:
            return dict(result)
