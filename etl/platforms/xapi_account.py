"""The identity of an xAPI agent."""

from typing import NamedTuple


class Account(NamedTuple):
    name: str
    home_page: str = ""
    """Normalized. Empty for an identifier that is unique by itself, such as an address, or that has no home page."""
