"""The gateway's client. It leaves views and events undecoded, since it mostly passes them on."""

import time
from collections.abc import Mapping
from typing import Any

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
_words = msgspec.json.Decoder(tuple[list[str], list[str], list[str]]).decode


class Relayed(Answer, dict=True):
    """A reply or an update. All the sockets that show an update share this one object."""

    events: Raw = Raw(b"[]")  # type: ignore[assignment]
    view: Raw = Raw(b"null")
    legal: Raw = Raw(b"[]")  # type: ignore[assignment]
    seats: list[Place] | None = None  # type: ignore[assignment]

    def message(self, in_words: bool, called: Mapping[str, str]) -> str:
        """The socket message, with or without the events and choices in words. It is made once."""
        made: str | None = self.__dict__.get("text")
        if made is None:
            made = _encode(self._in_words(called) if in_words else Update(self)).decode()
            self.__dict__["text"] = made
        return made

    def _in_words(self, called: Mapping[str, str]) -> Update:
        """If the game's front fails, the choices are shown as they are sent."""
        try:
            narrator = Narrator(catalog.game_named(self.game or ""), self.seats or (), called)
        except UnsupportedError:
            return Update(self)
        words: Any
        try:
            with guarded(LOG_SECONDS):
                told, labels = narrator.in_words(self.view, self.events, self.legal, self.version)
                words = _words(_encode((narrator.names, told, labels)))
        except Exception as error:
            log.error("a front failed", game=self.game, cause=whereabouts(error))
            choices = msgspec.json.decode(self.legal, type=list[Raw])
            words = narrator.players, [], [bytes(each).decode() for each in choices]
        names, told, labels = words
        return Update(self, self.game, names, told, labels, int(time.time() * 1000))


class Relay(Client):
    _answer_type = Relayed
