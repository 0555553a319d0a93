"""The failures that a user can put right. The command line prints them without a traceback."""


class LearngraphError(Exception):
    """Something went wrong, and the message says what to do about it."""


class InputError(LearngraphError):
    """A file or an argument cannot be used. Nothing was written."""


class DatabaseError(LearngraphError):
    """Neo4j could not be started or reached, or it refused a request."""


class DiskFullError(DatabaseError):
    """There is no room to write. What was committed before is kept."""

    def __str__(self) -> str:
        return f"The disk that holds {self.args[0]} is full. Make room on it, and run the command again."


class NotReadyError(LearngraphError):
    """An earlier step, loading or training, has to run first."""


class NotFoundError(LearngraphError):
    """The graph holds nothing under the id that was asked for."""


class DownloadError(LearngraphError):
    """A download failed or arrived damaged. Nothing of it was kept."""


class UnsupportedError(LearngraphError):
    """The data lacks what a method needs, such as exercises."""


class ClusterError(LearngraphError):
    """The Dask cluster could not be reached, or it cannot do the job."""
