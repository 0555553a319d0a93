"""Starting the server in the background, for a service whose callers cannot wait."""

import threading

import psutil

from ...errors import DatabaseError, LearngraphError
from ...progress import log
from .server import Server


class Restarter:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._thread = threading.Thread()

    def start(self) -> psutil.Process:
        """As the server's own, but it raises instead of waiting."""
        if not self._thread.is_alive():
            if process := self._server.serving():
                return process
            self._thread = threading.Thread(target=self._start_or_tell, daemon=True)
            self._thread.start()
        raise DatabaseError("Neo4j is starting again. Ask again in a few seconds.")

    def _start_or_tell(self) -> None:
        try:
            self._server.start()
        except (LearngraphError, OSError) as error:
            log.warning(error)
