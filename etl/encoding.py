"""Bytes into UTF-8."""

from contextlib import suppress
from pathlib import PurePath

import charset_normalizer

from ..errors import InputError

GUESSED_ENCODINGS = ["utf_16", "utf_16_le", "cp1252", "gb18030"]


def as_utf8(path: PurePath, data: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The text in UTF-8, and the encoding that it came from if that had to be guessed."""
    if b"\0" not in data[:2]:  # UTF-16 can pass for UTF-8
        if data.isascii():
            return data, None
        with suppress(UnicodeError):
            # Files that were joined have a byte-order mark in the middle too.
            return data.decode().replace("\ufeff", "").encode(), None
    if encoding:
        try:
            return data.decode(encoding).encode(), None
        except UnicodeError as error:
            raise InputError(f"{path} is not in the encoding {encoding}: {error}.") from None
    if not (match := charset_normalizer.from_bytes(data, cp_isolation=GUESSED_ENCODINGS).best()):
        return b"", None
    return str(match).removeprefix("\ufeff").encode(), None if match.bom else match.encoding
