"""What the driver's errors mean, and how to say so."""

from neo4j import exceptions

from ..disk import NO_SPACE
from ..settings import Settings
from .embedded.server import Server

Failure = exceptions.Neo4jError | exceptions.DriverError
SIGNS_OF_A_HALT = "needs to be restarted", "Could not append transaction", NO_SPACE


def has_halted(error: Failure) -> bool:
    """After a write to its files fails, Neo4j stays up but refuses everything until it is restarted."""
    if not isinstance(error, exceptions.DatabaseError | exceptions.TransientError):
        return False
    return isinstance(error, exceptions.DatabaseUnavailable) or any(sign in str(error) for sign in SIGNS_OF_A_HALT)


def is_disconnection(error: Failure) -> bool:
    """A refused login counts, as a reset changes the password."""
    return isinstance(error, exceptions.ServiceUnavailable | exceptions.SessionExpired | exceptions.AuthError)


def explain(error: Failure, settings: Settings, server: Server | None) -> str:
    match error:
        case exceptions.AuthError() if server:
            file = server.home.password_file
            return f"Neo4j refused the password in {file}. Correct it, or delete the file to get a new one."
        case exceptions.AuthError():
            return "Neo4j refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
        case exceptions.Neo4jError(code="Neo.ClientError.Statement.AccessMode"):
            return "This query writes, and queries are read-only unless you ask: add --write."
        case exceptions.Neo4jError() if has_halted(error):
            advice = "Try again: that restarts it." if server else "See if its disk is full, and restart it."
            return f"Neo4j has stopped serving the database. {advice} It said: {error.message}"
        case exceptions.Neo4jError():
            return f"Neo4j said: {error.message}"
        case exceptions.ConfigurationError():
            return f"NEO4J_URI must look like bolt://localhost:7687. {error}"
        case _ if server:
            return "The connection to Neo4j was lost. Try again: that starts the server."
        case _:
            return f"Neo4j does not answer at {settings.uri}. Start it, or unset NEO4J_URI."
