"""The gateway's client. It leaves views and events undecoded, since it mostly passes them on."""

import time
from collections.abc import Mapping

import msgspec
from msgspec import Raw

from turnlog.client import Client
from turnlog.client.messages import Answer
from turnlog.errors import UnsupportedError
from turnlog.fronts.narrator import Narrator
from turnlog.gateway.messages import Update
from turnlog.runtime import catalog
from turnlog.runtime.guard import LOG_SECONDS, guarded
from turnlog.runtime.logs import log, whereabouts
from turnlog_domain.kernel.match.events import Place

_encode = msgspec.json.Encoder().encode


class _Words(msgspec.Struct, array_like=True):
    names: list[str]
    told: list[str]
    labels: list[str]


class Relayed(Answer, dict=True):
    """A reply or an update. All the sockets that show an update share this one object."""

    events: Raw = Raw(b"[]")  # type: ignore[assignment]
    view: Raw = Raw(b"null")
    legal: Raw = Raw(b"[]")  # type: ignore[assignment]
    seats: list[Place] | None = None  # type: ignore[assignment]

    def message(self, in_words: bool, called: Mapping[str, str]) -> str:
        """The socket message, with or without the events and choices in words. It is made once."""
        form = "worded" if in_words else "plain"
        made: str | None = self.__dict__.get(form)
        if made is None:
            made = (self._in_words(called) if in_words else _encode(Update(self))).decode()
            self.__dict__[form] = made
        return made

    def _in_words(self, called: Mapping[str, str]) -> bytes:
        """If the game's front fails, the choices are shown as they are sent."""
        try:
            narrator = Narrator(catalog.game_named(self.game or ""), self.seats or (), called)
        except UnsupportedError:
            return _encode(Update(self))
        now = int(time.time() * 1000)
        try:
            with guarded(LOG_SECONDS):
                told, labels = narrator.in_words(self.view, self.events, self.legal, self.version)
                words = msgspec.convert((narrator.names, told, labels), _Words)
                return _encode(Update(self, self.game, words.names, words.told, words.labels, now))
        except Exception as error:
            log.error("a front failed", game=self.game, cause=whereabouts(error))
            choices = [
                bytes(raw).decode() for raw in msgspec.json.decode(self.legal, type=list[Raw])
            ]
            return _encode(Update(self, self.game, narrator.players, [], choices, now))


class Relay(Client):
    _answer_type = Relayed
