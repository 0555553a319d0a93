"""The secret key behind stored pseudonyms and tombstones.

A stored pseudonym, `anon-KEY_ID-CIPHERTEXT`, is the encryption of the unkeyed one. Encrypting the hash, and not the
address, lets format-1 data migrate without its addresses. Decryption gives one canonical id under every key.
"""

import hmac
import re
from collections.abc import Iterable

from .privacy import HASH_DIGITS, PSEUDONYM_PREFIX

KEY_ID_DIGITS = 8
PSEUDONYM = re.compile(
    rf"{PSEUDONYM_PREFIX}(?:(?P<key_id>[0-9a-f]{{{KEY_ID_DIGITS}}})-)?(?P<hash>[0-9a-f]{{{HASH_DIGITS}}})(?![0-9a-f])"
)
"""Matches both forms. An unkeyed pseudonym has no `key_id`."""
FEISTEL_ROUNDS = range(8)


class Key:
    def __init__(self, secret: str) -> None:
        self._secret = secret.encode(errors="surrogateescape")
        self.id = self._compute_mac(b"key id").hex()[:KEY_ID_DIGITS]
        """A public check value, which tells this key from any other."""

    def encrypt_hash(self, hex_digits: str) -> str:
        return self._apply_feistel(hex_digits, FEISTEL_ROUNDS)

    def decrypt_hash(self, hex_digits: str) -> str:
        return self._apply_feistel(hex_digits, reversed(FEISTEL_ROUNDS))

    def build_tombstone(self, digest: str) -> str:
        """Return `KEY_ID-MAC` for the unkeyed `digest` of a forgotten id."""
        return f"{self.id}-{self._compute_mac(b'tombstone ' + digest.encode()).hex()}"

    def _apply_feistel(self, hex_digits: str, rounds: Iterable[int]) -> str:
        """A balanced Feistel network on 64 bits, with HMAC-SHA-256 as its round function."""
        left, right = divmod(int(hex_digits, 16), 1 << 32)
        for round_number in rounds:
            mac = self._compute_mac(b"pseudonym %d %d" % (round_number, right))
            left, right = right, left ^ int.from_bytes(mac[:4])
        return f"{right:08x}{left:08x}"

    def _compute_mac(self, message: bytes) -> bytes:
        return hmac.digest(self._secret, message, "sha256")
