"""Downloads that are either whole and verified, or absent."""

import hashlib
import tempfile
from collections.abc import Callable
from pathlib import Path

import requests

from .errors import DownloadError

ATTEMPTS = 3
TIMEOUT_SECONDS = 30


def download(
    session: requests.Session, url: str, sha256: str, target: Path, advance: Callable[[int], None] = lambda _: None
) -> None:
    """Fetch `url` to `target`, which appears only once its hash is right. `advance` is told of each block's size."""
    target.parent.mkdir(parents=True, exist_ok=True)
    cause = ""
    for _ in range(ATTEMPTS):
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
            partial = Path(scratch, target.name)
            try:
                if _save(session, url, partial, advance) == sha256:
                    partial.replace(target)
                    return
                cause = "what arrived does not have the published SHA-256 hash"
            except requests.HTTPError as error:
                cause = str(error).partition(" for url")[0]
            except requests.RequestException as error:
                cause = f"the connection failed ({type(error).__name__})"
    raise DownloadError(f"Could not download {url}: {cause}.")


def _save(session: requests.Session, url: str, target: Path, advance: Callable[[int], None]) -> str:
    digest = hashlib.sha256()
    with session.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response, target.open("wb") as file:
        response.raise_for_status()
        for block in response.iter_content(1 << 18):
            digest.update(block)
            advance(file.write(block))
    return digest.hexdigest()
