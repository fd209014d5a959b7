"""A match's secret and what is derived from it: the commitment, the chain and the dice key."""

import hashlib
import hmac
from collections.abc import Sequence

from turnlog_domain.kernel.log.canonical import canonical

SECRET_BYTES = 32


def seeded_secret(seed: str) -> bytes:
    return hashlib.sha256(b"turnlog seed " + seed.encode()).digest()


def commitment(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def dice_key(secret: bytes, entropy: Sequence[str]) -> bytes:
    return _derive(secret, b"turnlog dice " + canonical(entropy))


def _derive(secret: bytes, label: bytes) -> bytes:
    return hmac.digest(secret, label, "sha256")


class Chain:
    """Links each commit to the one before.

    It uses a MAC because with a bare hash a seat could guess a hidden choice and test the guess.
    """

    __slots__ = ("_keyed",)

    def __init__(self, secret: bytes) -> None:
        self._keyed = hmac.new(_derive(secret, b"turnlog chain"), digestmod="sha256")

    def link(self, head: str, body: bytes) -> str:
        """The head that follows `head` once the canonical `body` is added."""
        mac = self._keyed.copy()
        mac.update(head.encode() + body)
        return mac.hexdigest()
