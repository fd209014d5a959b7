"""What the matchmaker does for one match, from claiming its seeks to settling its rewards."""

from collections.abc import Iterable
from typing import Any

from turnlog.errors import TurnlogError
from turnlog.protocol.messages import stream_of
from turnlog.roles.matchmaker.process_manager import Process, Send
from turnlog.roles.worker.loader import Loader
from turnlog.runtime import catalog
from turnlog.runtime.guard import guarded
from turnlog.runtime.settings import Settings
from turnlog.store.players import Later, Task
from turnlog.store.store import Store
from turnlog_domain.kernel import Command
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import CancelMatch, CreateMatch
from turnlog_domain.players import commands
from turnlog_domain.players.collecting import reward_for
from turnlog_domain.players.pairing import Pairing


class Processes:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._loader = Loader(store.events)
        self._sit_ms = int(1000 * settings.sit_seconds)

    def start(self, task: Task) -> Process:
        steps = {
            "create": self._create,
            "absent": self._cancel,
            "end": self._settle,
            "void": self._revoke,
        }
        return (yield from steps[task.kind](task.match))

    def _create(self, match: str) -> Process:
        """The match is created only once every seek is held for it, so no seek gives two."""
        if (pairing := self._store.players.pairing(match)) is None:
            return None
        players, creation = [each.player for each in pairing.seeks], _creation(pairing)
        claims = (commands.ClaimSeek(each.seek, match) for each in pairing.seeks)
        refusals = yield _to_players(match, zip(players, claims, strict=True))
        again = any(refusals)
        if not again:
            [refusal] = yield [Send(match, "pairing", creation)]
            if refusal is None:
                yield _to_players(match, ((each, commands.ConfirmSeek(match)) for each in players))
                return Later("absent", self._store.clock.now() + self._sit_ms)
        yield _to_players(match, ((each, commands.ReleaseSeek(match, again)) for each in players))
        return None

    def _cancel(self, match: str) -> Process:
        """It is refused if everyone has sat down."""
        yield [Send(match, "absent", CancelMatch())]
        return None

    def _settle(self, name: str) -> Process:
        match = self._ended(name)
        lifecycle, settlements = match.lifecycle, []
        named = [place.player for place in lifecycle.places if place.player and not place.bot]
        for seat, player in enumerate(lifecycle.players):
            if player:
                with guarded():
                    reward = reward_for(match, seat)
                stood_up = not lifecycle.started and lifecycle.entropy[seat] is not None
                facts = (name, match.game.name, reward, len(named) < 2, stood_up)
                settlements.append((player, commands.SettleMatch(*facts)))
        if settlements:
            yield _to_players(name, settlements)
        return None

    def _revoke(self, name: str) -> Process:
        if collectors := sorted(self._ended(name).lifecycle.collectors):
            yield _to_players(name, ((each, commands.RevokeReward(name)) for each in collectors))
        return None

    def _ended(self, name: str) -> Match[Any]:
        cached = self._loader.fetch(name)
        if cached.match is None or cached.match.lifecycle.outcome is None:
            raise TurnlogError(cached.fault or "its ending has been lost")
        return cached.match


def _to_players(match: str, sent: Iterable[tuple[str, Command]]) -> list[Send]:
    return [
        Send(stream_of(player), f"{type(command).__name__}.{digest(match)[:24]}", command)
        for player, command in sent
    ]


def _creation(pairing: Pairing) -> CreateMatch:
    """A registered player's own deck comes when they sit down. Anyone else plays at level 1."""
    terms = pairing.seeks[0].terms
    progression = catalog.game_named(terms.game).progression
    plain = progression.brings(None, 1) if progression else {}
    seats = tuple({"player": s.player} | ({} if s.level else plain) for s in pairing.seeks)
    return CreateMatch(
        terms.game, seats, terms.options, clock=terms.clock, join=True, pool=terms.pool
    )
