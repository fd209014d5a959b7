"""Putting what a viewer receives into words, for the terminal and for the browser."""

import contextlib
import functools
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Raw
from rich.console import RenderableType

from turnlog import catalog
from turnlog.fronts import front_for
from turnlog.fronts.front import mark
from turnlog_domain.kernel import Command, Event, Form, Game
from turnlog_domain.kernel.contract.outcome import Result
from turnlog_domain.kernel.contract.prose import counted, listed
from turnlog_domain.kernel.match import events
from turnlog_domain.kernel.match.codec import codec_of
from turnlog_domain.kernel.match.guests import is_guest


@functools.lru_cache(4096)
def shown_name(player: str, name: str) -> str:
    """A guest's name is marked. Any other name that could pass for a marked one is put in quotes.

    Letters have too many look-alikes to list, so a parenthesis is enough to earn the quotes. So is
    the name "guest" itself, because a front may put a name in parentheses.
    """
    if is_guest(player):
        return f"{name} (guest)"
    has_parenthesis = any("PARENTHESIS" in unicodedata.name(each, "") for each in name)
    is_the_word = unicodedata.normalize("NFKC", name).casefold() == "guest"
    return f"“{name}”" if has_parenthesis or is_the_word else name


class Narrator:
    """It takes views, events and commands as plain data, the way that replies carry them."""

    def __init__(
        self,
        game: Game[Any],
        places: Sequence[events.Place],
        called: Mapping[str, str] | None = None,
    ) -> None:
        """`called` has the names that players have chosen, by their ids."""
        self._called = {id: shown_name(id, name) for id, name in (called or {}).items() if name}
        self.game = game.name
        self._codec = codec_of(game)
        self._games_own = game.fold.handlers
        self._front = front_for(game.name)
        self._places = list(places)
        self._view: Any = None
        self._name_seats()

    @classmethod
    def opening(cls, created: dict[str, Any]) -> "Narrator":
        """From a match's MatchCreated event."""
        return cls(
            catalog.game_named(created["game"]),
            msgspec.convert(created["seats"], list[events.Place]),
        )

    def _name_seats(self) -> None:
        self.players = [
            self._called.get(place.player or "")
            or place.player
            or (f"{place.bot.title()} bot {seat}" if place.bot else f"Seat {seat}")
            for seat, place in enumerate(self._places)
        ]
        self._look_at(self._view)

    def _look_at(self, view: Any) -> None:
        """A game may have names of its own for the seats, which its views give."""
        self._view, given = view, self.players
        self.names = given if view is None else list(self._front.names(view, given))

    def marked(self, seat: int) -> str:
        return f"{mark(seat)} {self.names[seat]}"

    def typed(self, view: Any) -> Any:
        return None if view is None else self._codec.typed_view(view)

    def draw(self, view: Any) -> RenderableType:
        return "" if view is None else self._front.draw(view, self.players)

    def labels(self, legal: Sequence[Any], view: Any) -> list[str]:
        return self._front.labels(self._codec.typed_moves(legal), view)

    def forms(self, forms: Sequence[Any]) -> list[Form]:
        return self._codec.typed_forms(forms)

    def tell(self, happened: Iterable[dict[str, Any]], view: Any) -> list[str]:
        """`view` is typed. Events that this installation does not know are passed over."""
        self._look_at(view)
        told = []
        for fields in happened:
            with contextlib.suppress(msgspec.ValidationError):
                told.append(self._sentence(self._codec.typed_event(fields), view))
        return [sentence for sentence in told if sentence]

    def in_words(
        self, view: Raw, events: Raw, legal: Raw | None, version: int
    ) -> tuple[list[str], list[str] | None]:
        """What `tell` and `labels` give, straight from an update's JSON."""
        codec = self._codec
        shown = codec.view(view) if legal is not None or self._front.tells_by_view else None
        self._look_at(shown)
        try:
            typed = codec.events_in(bytes(events).replace(b',"version":%d}' % version, b"}"))
            told = [sentence for event in typed if (sentence := self._sentence(event, shown))]
        except msgspec.ValidationError:  # Some are of earlier versions, or unknown here.
            told = self.tell(msgspec.json.decode(events), shown)
        return told, None if legal is None else self._front.labels(codec.moves_in(legal), shown)

    def labels_in(self, view: Raw, legal: Raw) -> list[str]:
        return self._front.labels(self._codec.moves_in(legal), self._codec.view(view))

    def previews_in(self, view: Raw, legal: Raw) -> list[Mapping[str, str]]:
        shown = self._codec.view(view)
        return [self._front.preview(command, shown) for command in self._codec.moves_in(legal)]

    def sequel_in(self, view: Raw, move: Raw) -> Sequence[Command]:
        [command] = self._codec.typed_moves([msgspec.json.decode(move)])
        return self._front.sequel(command, self._codec.view(view))

    def _sentence(self, event: Event, view: Any) -> str | None:
        if type(event) in self._games_own:  # Most are, and `match` would try every case on them.
            return self._front.tell(event, view, self.names)
        match event:
            case events.SeatJoined(seat, player):
                self._places[seat] = events.Place(player, self._places[seat].bot)
                self._name_seats()
                return f"{self.players[seat]} sits down."
            case events.SeatHandedOver(seat, player, bot):
                self._places[seat] = events.Place(player, bot)
                self._name_seats()
                return f"{self.players[seat]} takes over seat {seat}."
            case events.SeatResigned(seat):
                return f"{self.names[seat]} resigns."
            case events.DrawOffered(seat):
                return f"{self.names[seat]} offers a draw."
            case events.DrawAccepted(seat):
                return f"{self.names[seat]} accepts the draw."
            case events.DrawDeclined(seat):
                return f"{self.names[seat]} wants to play on."
            case events.SeatTimedOut(seat):
                return f"{self.names[seat]} runs out of time."
            case events.CountdownStarted(seconds):
                return f"A countdown of {counted(seconds, 'second')} begins."
            case events.CountdownEnded(expired=True):
                return "Time is up."
            case events.ClocksRestarted():
                return "The service was away, so the clocks start afresh."
            case events.MatchPaused():
                return "The match is paused."
            case events.MatchResumed():
                return "The match goes on."
            case events.TimeAdded(seat, seconds):
                return f"{self.names[seat]} is given {seconds} more seconds."
            case events.MatchAdjudicated(reason):
                return f"The host decides the match: {reason}"
            case events.MatchEnded(outcome):
                return self.verdict(outcome.result())
        return None

    def verdict(self, result: Result) -> str:
        why = result.reason.replace("_", " ")
        if result.ranks is None:
            return f"The match ends with no result ({why})."
        first = [name for name, rank in zip(self.names, result.ranks, strict=True) if rank == 1]
        if not first:
            lead = "The game is lost"
        elif result.winners:
            lead = f"{listed(first)} {'wins' if len(first) == 1 else 'win'}"
        else:
            lead = f"{' and '.join(first)} draw"
        scores = zip(result.scores or (), self.names, strict=False)
        return f"{lead} ({why}). Scores: {', '.join(f'{n:g} for {name}' for n, name in scores)}."
