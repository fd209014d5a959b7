"""The gateway's client. It leaves views and events undecoded, since it mostly passes them on."""

import msgspec
from msgspec import Raw

from turnlog.client import Client, Error
from turnlog.client.messages import Answer
from turnlog.gateway.messages import Update
from turnlog.protocol.messages import NEEDS_ARCHIVE
from turnlog_domain.kernel.match.events import Place

_encode = msgspec.json.Encoder().encode
_FAILED = Error("internal", "The service failed at this request; its operator can see why.")
_AWAY = Error("unavailable", f"Nothing changed: this {NEEDS_ARCHIVE}. Try again soon.")


class Relayed(Answer, dict=True):
    """A reply or an update. All the sockets that show an update share this one object."""

    events: Raw = Raw(b"[]")  # type: ignore[assignment]
    view: Raw = Raw(b"null")
    legal: Raw = Raw(b"[]")  # type: ignore[assignment]
    seats: list[Place] | None = None  # type: ignore[assignment]

    def __post_init__(self) -> None:
        """The cause of a failure may name a file or a server, so it is not for visitors."""
        if self.error and self.error.code == "internal":
            self.error = _AWAY if NEEDS_ARCHIVE in self.error.message else _FAILED

    def message(self) -> str:
        """The socket message without words. It is made once."""
        made: str | None = self.__dict__.get("plain")
        if made is None:
            made = self.__dict__["plain"] = _encode(Update(self)).decode()
        return made


class Relay(Client):
    _answer_type = Relayed
