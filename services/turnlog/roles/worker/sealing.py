"""The key with which a worker seals the matches that end."""

import re
from random import Random

from turnlog.errors import TurnlogError
from turnlog.files import open_text
from turnlog.runtime.logs import log
from turnlog.runtime.settings import Settings
from turnlog.store.seal_keys import SealKeys
from turnlog_domain.kernel.log.records import Seal
from turnlog_domain.kernel.log.seal import SealKey

SECRET_BYTES = 32


class WorkerKey:
    """The key that the operator gave, or else one that all workers share through the store."""

    def __init__(self, keys: SealKeys, settings: Settings, random: Random) -> None:
        self._keys = keys
        self._given = _given_secret(settings)
        self._secret = self._given or random.randbytes(SECRET_BYTES)
        self._key = SealKey(self._secret)
        self._published = False
        self._rival: str | None = None

    def __call__(self, head: str) -> Seal:
        return self._key(head)

    def publish(self) -> None:
        """Call before sealing. The key becomes the current one once, and then stays listed."""
        if self._given is None:
            self._secret = self._keys.default_secret(self._secret)
            self._key = SealKey(self._secret)
        ours = self._key.public
        while ours not in (listed := self._keys.public()) or not self._published:
            if listed[-1:] == [ours] or self._keys.make_current(ours, listed):
                self._published = True
            elif listed == self._keys.public():
                raise ConnectionError("the installation is not set up")

    def compare(self) -> None:
        """Say so if another worker has started with a different key."""
        if not self._published:
            return
        ours = self._key.public
        [current] = self._keys.public()[-1:] or [ours]
        if current != ours:
            self._keys.note_dissent(ours)
            if current != self._rival:
                self._rival = current
                log.warning("workers disagree about the seal key", ours=ours, current=current)


def _given_secret(settings: Settings) -> bytes | None:
    text, flag = settings.seal_key, "--seal-key"
    if settings.seal_key_file:
        if text is not None:
            raise TurnlogError("give --seal-key or --seal-key-file, not both")
        with open_text(str(settings.seal_key_file)) as file:
            text, flag = file.read(1024), "--seal-key-file"
    if text is None:
        return None
    if not re.fullmatch("[0-9a-fA-F]{64}", text.strip()):
        raise TurnlogError(f"{flag} must have 64 hex digits, as `openssl rand -hex 32` prints")
    return bytes.fromhex(text.strip())
