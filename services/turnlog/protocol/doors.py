"""A commit's `via`: the door that its command came by, and a fingerprint of the token."""

import functools
import hashlib
from base64 import urlsafe_b64decode
from typing import Annotated, Literal

from msgspec import Meta

Door = Literal["g", "b"]
DOORS: dict[str, str] = {"g": "gateway", "b": "backend"}
Via = Annotated[str, Meta(pattern=r"^[gb](:[0-9a-f]{12})?$(?!\n)")]


def via(door: Door, id: str, token: str | None) -> str:
    """`id` is the match's or the player's."""
    return f"{door}:{fingerprint(id, token)}" if token else door


@functools.lru_cache(4096)
def fingerprint(id: str, token: str) -> str:
    """Stands for a token in one log. Only someone who has seen the token can tell which it is.

    It takes the part of the signature that a holder cannot respell: base64 has spare bits, and
    the second half of an ECDSA signature has two forms. Raises ValueError if there is no signature.
    """
    signature = urlsafe_b64decode(token.rpartition(".")[2].encode() + b"==")[:32]
    return hashlib.sha256(f"{id} ".encode() + signature).hexdigest()[:12]
