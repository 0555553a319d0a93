"""Finding addresses. In an id, one becomes a pseudonym; from text and links, it is removed.

The pseudonyms made here are unkeyed hashes, which exist only in memory: `keys.py` encrypts them before they are stored.
"""

import hashlib
import ipaddress
import json
import re
from collections.abc import Callable, Iterable

PSEUDONYM_PREFIX, HASH_DIGITS = "anon-", 16
ADDRESS = re.compile(r"\w@\w|\b(?:\d{1,3}\.){3}\d{1,3}\b|(?i:^[0-9a-f:]*::[0-9a-f:]*$|(?:[0-9a-f]{1,4}:){7})")
"""Matches a learner id or an event id that is replaced as a whole."""
IN_A_LINK = r"(mailto:|[=/])[\w.+-]+(?:@|%40)[\w-]+(?:\.[\w-]+)*\.[a-zA-Z]{2,}\b"
"""The part of an xAPI activity id that is hashed. Stored ids depend on it."""
MAY_HOLD_ADDRESS = r"@|%40|[0-9]\.[0-9]+\.[0-9]+\.[0-9]|[23][0-9a-fA-F]{3}:[0-9a-fA-F]*:"
"""A prefilter for polars: the functions below leave the addresses of any other string unchanged."""
REMOVED = "[address]"


def is_address(text: str) -> bool:
    return ADDRESS.search(text[:1000]) is not None


def pseudonym(address: str) -> str:
    """The same in every load and for every letter case, so that an address still finds its learner."""
    return PSEUDONYM_PREFIX + hashlib.sha256(_bare(address)).hexdigest()[:HASH_DIGITS]


def _bare(address: str) -> bytes:
    return address.casefold().removeprefix("mailto:").encode()


def disguised(learner: str) -> str:
    return pseudonym(learner) if is_address(learner) else learner


def stored_ids(learner: str) -> list[str]:
    """The ids that a learner may be stored under: where an address's prefix ends, only the graph can tell."""
    splits = range(min(len(learner), 40)) if is_address(learner) else ()
    return [learner[:at] + hide(learner[at:]) for at in splits for hide in (pseudonym, _as_xapi_hides)] or [learner]


def hashed_mailbox(sha1: str) -> str:
    """The id of an xAPI actor who is known by an `mbox_sha1sum`."""
    return PSEUDONYM_PREFIX + sha1[:HASH_DIGITS].lower()


def _as_xapi_hides(address: str) -> str:
    return hashed_mailbox(hashlib.sha1(b"mailto:" + _bare(address)).hexdigest())


def quoted(text: str) -> str:
    """A cell as a message may show it."""
    return "an address" if is_address(text) else repr(text if len(text) <= 60 else text[:57] + "...")


# Scripts that are written without spaces: their characters next to an address are not part of it.
_UNSPACED = "\u0e00-\u0eff\u2e80-\ud7ff"
_LOCAL, _LABEL = rf"(?:[^\W{_UNSPACED}]|[.+-]|(?<=\b[OoDd])')", rf"(?:[^\W_{_UNSPACED}]|-){{1,63}}"
_EMAIL = re.compile(
    rf"(?P<local>(?<!{_LOCAL}){_LOCAL}++|[{_UNSPACED}]{{1,4}})(?:@|%40)"
    rf"(?P<host>(?:{_LABEL}\.){{1,8}}(?P<suffix>[a-zA-Z]{{2,24}}|рф))(?![a-zA-Z0-9])"
)
# An IP address as a whole id, a path segment or a parameter's value, but not as a link's host.
_IP = re.compile(
    r"(?:^|(?<=[=/])(?<!//))(?:(?:\d{1,3}\.){3}\d{1,3}|[23][\da-fA-F]{3}(?::[\da-fA-F]{0,4}){2,7})(?![\w.:])"
)
_SHARED_NETWORKS = "0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.168.0.0/16 224.0.0.0/3"
_MAIL_SUFFIXES = {"com", "org", "net", "edu", "gov", "mil", "info", "biz", "example", "test", "invalid"}
_FILE_SUFFIXES = {"png", "jpg", "jpeg", "gif", "svg", "webp", "pdf", "html", "css", "js", "json", "service"}
_CODE_RECEIVERS = {"self", "this", "np", "numpy", "torch", "tf", "jnp"}
_NON_PERSONAL_USERS = {"git", "hg", "svn", "block"}
"""The accounts of version control hosts, and the `block@` of Open edX ids."""
_REMOTE_LOGIN = re.compile(r"(?:\b(?:ssh|sftp|scp)(?: -\w(?: \S+)?)* |\b(?:ssh|s?ftp|rsync)://)$")
_REMOTE_PATH = re.compile(r":[a-zA-Z~/.]")


def remove_addresses(text: str) -> str:
    """Replace each e-mail address in `text` with REMOVED. IP addresses, code and remote logins are left unchanged."""

    def replace_match(match: re.Match[str]) -> str:
        is_remote = _REMOTE_PATH.match(text, match.end()) or _REMOTE_LOGIN.search(
            text, max(match.start() - 80, 0), match.start()
        )
        return REMOVED if _is_email(match) and not is_remote else match[0]

    return _EMAIL.sub(replace_match, text)


def sanitize_link(link: str) -> str | None:
    """Return `link` with REMOVED for each address, or None if its scheme is not http or https."""
    if not link.lower().startswith(("http://", "https://")):
        return None
    link = _EMAIL.sub(lambda match: REMOVED if _is_email(match) else match[0], link)
    return _IP.sub(lambda match: REMOVED if _is_personal_ip(match[0]) else match[0], link)


def pseudonymize_addresses(id: str, prefixes: Iterable[str] = ()) -> str:
    """Replace each address inside `id` with its unkeyed pseudonym. A leading one of `prefixes` is left unchanged."""
    prefix = max((prefix for prefix in prefixes if id.startswith(prefix)), key=len, default="")
    id = id.removeprefix(prefix)
    id = _EMAIL.sub(lambda match: pseudonym(f"{match['local']}@{match['host']}") if _is_email(match) else match[0], id)
    return prefix + _IP.sub(lambda match: pseudonym(match[0]) if _is_personal_ip(match[0]) else match[0], id)


def map_json_strings(text: str, convert: Callable[[str], str]) -> str:
    """Apply `convert` to each string in the JSON document `text`."""

    def convert_literal(match: re.Match[str]) -> str:
        value = json.loads(match[0])
        return match[0] if (converted := convert(value)) == value else json.dumps(converted, ensure_ascii=False)

    return re.sub(r'"(?:[^"\\]|\\.)*+"', convert_literal, text)


def _is_email(match: re.Match[str]) -> bool:
    """Distinguish an address from `git@host.example`, `logo@2x.png` and a matrix product such as `A@B.transpose()`."""
    local, suffix, first_label = match["local"], match["suffix"], match["host"].partition(".")[0]
    if local.rpartition("+")[2] in _NON_PERSONAL_USERS or suffix.lower() in _FILE_SUFFIXES:
        return False
    is_country_code = len(suffix) == 2 and (suffix.islower() or match[0].isupper())
    if suffix.lower() in _MAIL_SUFFIXES or is_country_code:
        return True
    is_call = match.string.startswith(("(", "[", "_"), match.end())
    return not (is_call or len(local) == 1 or len(first_label) == 1 or first_label in _CODE_RECEIVERS)


def _is_personal_ip(text: str) -> bool:
    """False for private and reserved networks, and for section numbers such as 1.2.3.4."""
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return False
    is_shared = any(address in ipaddress.ip_network(network) for network in _SHARED_NETWORKS.split())
    return max(address.packed) >= 100 and not is_shared
