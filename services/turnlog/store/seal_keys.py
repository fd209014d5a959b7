"""The public keys that have sealed this installation's matches, and the default private key."""

from turnlog.store.server.database import Database
from turnlog.store.server.scripts import Transaction

DISSENT_MS = 3000


class SealKeys:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._meta = database.keys.meta

    def default_secret(self, proposed: bytes) -> bytes:
        """The stored private key. If there is none, the proposed one becomes it."""
        name, first = self._database.keys.seal_key, Transaction()
        first.write("SET", name, proposed, "NX")
        self._database.apply(first)
        return bytes(self._database.redis.get(name) or proposed)

    def public(self) -> list[str]:
        """Oldest first, so that the last is the one in use."""
        listed = self._database.redis.hget(self._meta, "public_keys")
        return listed.decode().split(",") if listed else []

    def make_current(self, key: str, listed: list[str]) -> bool:
        """False if the list is no longer as it was read, or the installation has gone."""
        change, keys = Transaction(), [*(each for each in listed if each != key), key]
        change.require(1, "HEXISTS", self._meta, "format")
        change.require(",".join(listed), "HGET", self._meta, "public_keys")
        change.write("HSET", self._meta, "public_key", key, "public_keys", ",".join(keys))
        return self._database.apply(change)

    def note_dissent(self, key: str) -> None:
        """Record, for a few seconds, that a worker seals with a key that is not the current one."""
        (note := Transaction()).write("SET", self._database.keys.dissent, key, "PX", DISSENT_MS)
        self._database.apply(note)
