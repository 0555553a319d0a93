"""Queries worth asking in Neo4j Browser, and links that open it on one."""

import re
from urllib.parse import quote, urlsplit

from ..errors import InputError
from .bookkeeping import read_state
from .database import Database
from .learners import find_learner
from .library import QUERIES, query, with_values


def questions() -> dict[str, str]:
    """What each query shows, by name."""
    files = sorted((QUERIES / "guide").glob("*.cypher"))
    return {file.stem: file.read_text(encoding="utf-8").partition("\n")[0].removeprefix("// ") for file in files}


def guide_query(database: Database, name: str, learner: str | None) -> str:
    """Ready to paste. With no learner, it is about any who has done something."""
    if name not in (known := questions()):
        raise InputError(f"The guide has no query called {name!r}. Choose from: {', '.join(known)}.")
    read_state(database).require_data()
    if learner is None:
        chosen = next((each["learner"] for each in database.read(query("overview/example"))), "")
    else:
        chosen = find_learner(database, learner).id
    text = with_values(database.adapt_query(query(f"guide/{name}"), {}), {"learner": chosen}).strip()
    return re.sub("[#&%]", lambda sign: rf"\u{ord(sign[0]):04x}", text)  # Browser misreads these in a link


def browser_link(database: Database, text: str) -> str:
    """It opens Browser with `text` in its editor. A server of one's own is taken to have Browser on the usual port."""
    read_state(database)
    if database.server:
        start = database.server.browser_url
    else:
        address = urlsplit(database.settings.uri)
        host, is_secure = address.netloc.removesuffix(f":{address.port}"), "+s" in address.scheme
        start = f"{f'https://{host}:7473' if is_secure else f'http://{host}:7474'}/browser/?dbms={address.geturl()}"
    return f"{start}&cmd=edit&arg={quote(text, safe='')}"
