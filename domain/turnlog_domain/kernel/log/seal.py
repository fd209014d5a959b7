"""The operator's Ed25519 signature on an ended match. docs/audit.md specifies it."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from turnlog_domain.kernel.log.records import Seal


class SealKey:
    """A private key, which is a `Sealer`."""

    def __init__(self, secret: bytes) -> None:
        self._key = Ed25519PrivateKey.from_private_bytes(secret)
        self.public = self._key.public_key().public_bytes_raw().hex()

    def __call__(self, head: str) -> Seal:
        return Seal(self.public, self._key.sign(_message(head)).hex())


def holds(seal: Seal, head: str) -> bool:
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(seal.key))
        key.verify(bytes.fromhex(seal.signature), _message(head))
    except (InvalidSignature, ValueError):
        return False
    return True


def _message(head: str) -> bytes:
    return b"turnlog seal " + head.encode()
