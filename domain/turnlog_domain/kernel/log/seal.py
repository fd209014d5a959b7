"""The operator's Ed25519 signature on an ended match. docs/audit.md specifies it."""

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from turnlog_domain.kernel.log.records import Seal


class SealKey:
    """A private key, which is a `Sealer`."""

    def __init__(self, secret: bytes) -> None:
        self._key = SigningKey(secret)
        self.public = bytes(self._key.verify_key).hex()

    def __call__(self, head: str) -> Seal:
        return Seal(self.public, self._key.sign(_message(head)).signature.hex())


def holds(seal: Seal, head: str) -> bool:
    try:
        VerifyKey(bytes.fromhex(seal.key)).verify(_message(head), bytes.fromhex(seal.signature))
    except (BadSignatureError, ValueError):
        return False
    return True


def _message(head: str) -> bytes:
    return b"turnlog seal " + head.encode()
