"""The typed decoders of one game, built once from what the game declares."""

import functools
import hashlib
import operator
from collections.abc import Callable, Iterable, Mapping
from types import GenericAlias
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import structs
from msgspec.json import Decoder

from turnlog_domain.kernel.content.packs import Content
from turnlog_domain.kernel.contract.data import Command, Data, Event
from turnlog_domain.kernel.contract.forms import Form
from turnlog_domain.kernel.contract.game import Game
from turnlog_domain.kernel.log import decoding
from turnlog_domain.kernel.log.canonical import canonical
from turnlog_domain.kernel.log.records import Commit, Logged
from turnlog_domain.kernel.match import evolve, lifecycle
from turnlog_domain.kernel.match.commands import (
    COMMON_COMMANDS,
    DRAW_COMMANDS,
    TIMER_COMMANDS,
    JoinMatch,
)
from turnlog_domain.kernel.match.events import DRAW_EVENTS

S = TypeVar("S")


def union(kinds: Iterable[type]) -> Any:
    return functools.reduce(operator.or_, kinds)


def _leave_out(value: object) -> None:
    if not isinstance(value, Content):
        raise NotImplementedError(f"a state must be plain data, not {type(value).__name__}")


_encode = msgspec.json.Encoder().encode
_pack_state = msgspec.msgpack.Encoder(enc_hook=_leave_out).encode


class Codec(Generic[S]):
    def __init__(self, game: Game[S]) -> None:
        self._state_type = game.state_type
        self.join: type[JoinMatch] = _join_type(game)
        self.commands: tuple[type[Command], ...] = (*COMMON_COMMANDS, self.join, *game.commands)
        self.moves = frozenset(game.commands)
        self.events: tuple[type[Event], ...] = (*evolve.fold.handlers, *game.fold.handlers)
        if _has_own_draws(game):
            self.events = tuple(each for each in self.events if each not in DRAW_EVENTS)
        else:
            self.commands += DRAW_COMMANDS
        _refuse_namesakes((*self.commands, *TIMER_COMMANDS))
        _refuse_namesakes(self.events)
        self.secret_events = frozenset(e for e in self.events if e.seen_by is not Event.seen_by)
        """Those that viewers may see differently."""
        logged, events = union((*self.commands, *TIMER_COMMANDS)), union(self.events)
        commit: Any = Commit
        logged_part: Any = Logged
        self.command = decoding.Decoder[Command](union(self.commands)).decode
        self.commit = Decoder[Commit[Command, Event]](commit[logged, events]).decode
        self.logged = Decoder[Logged[Command]](logged_part[logged]).decode
        self.event_type = events
        self.move_type = union(game.commands)
        # `msgspec.convert` would work a union out afresh at each call, which costs far more.
        self.moves_in: Callable[[Any], list[Command]] = Decoder(
            GenericAlias(list, self.move_type)
        ).decode
        self.events_in = Decoder[list[Event]](GenericAlias(list, events)).decode
        self.view = Decoder[Data | None](game.view_type | None).decode
        self._event: Decoder[Event] = Decoder(events)
        self._view_type = game.view_type

    def typed_view(self, view: object) -> Data:
        """This and the next three take plain data, the way that replies carry it."""
        return msgspec.convert(view, self._view_type)

    def typed_moves(self, legal: object) -> list[Command]:
        return self.moves_in(_encode(legal))

    def typed_forms(self, forms: object) -> list[Form]:
        sent = msgspec.convert(forms, GenericAlias(list, self._form_type))
        return [Form(each.example, each.blanks) for each in sent]

    @functools.cached_property
    def _form_type(self) -> Any:
        return msgspec.defstruct("Form", [("example", self.move_type)], bases=(Form,), frozen=True)

    def typed_event(self, event: Mapping[str, object]) -> Event:
        return self._event.decode(_encode({key: event[key] for key in event if key != "version"}))

    def freeze(self, state: S) -> bytes:
        return _pack_state(state)

    def thaw(self, frozen: bytes, content: Content) -> S:
        return msgspec.msgpack.decode(frozen, type=self._state_type, dec_hook=lambda *_: content)

    @functools.cached_property
    def shape(self) -> str:
        """Changes whenever the layout of the state does, which voids older snapshots."""
        kinds = [lifecycle.Lifecycle, self._state_type]
        schema = msgspec.json.schema_components(kinds, schema_hook=lambda kind: {"title": "pack"})
        return hashlib.sha256(canonical(schema)).hexdigest()[:16]


def _refuse_namesakes(kinds: Iterable[type[Data]]) -> None:
    named: dict[object, type[Data]] = {}
    for kind in kinds:
        name = kind.__struct_config__.tag
        if (first := named.setdefault(name, kind)) is not kind:
            raise TypeError(f"rename {kind.__module__}.{name}: {first.__module__} has that name")


def _has_own_draws(game: Game[Any]) -> bool:
    """A game that uses a name of the kernel's draws keeps it, and goes without those draws."""
    own = {each.__name__ for each in (*game.commands, *game.fold.handlers)}
    return any(each.__name__ in own for each in (*DRAW_COMMANDS, *DRAW_EVENTS))


def _join_type(game: Game[Any]) -> Any:
    fields = [(field.name, field.type, field.default) for field in structs.fields(game.seat_type)]
    return msgspec.defstruct("JoinMatch", fields, bases=(JoinMatch,), frozen=True)


@functools.cache
def codec_of(game: Game[S]) -> Codec[S]:
    return Codec(game)
