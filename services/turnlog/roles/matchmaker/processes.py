"""What the matchmaker does for one match, from claiming its seeks to settling its rewards."""

from collections.abc import Iterable
from typing import Any, cast

from turnlog import catalog
from turnlog.errors import TurnlogError
from turnlog.host.loader import Loader
from turnlog.roles.matchmaker.process_manager import Process
from turnlog.roles.matchmaker.roll_call import RollCall
from turnlog.runtime.guard import guarded
from turnlog.runtime.settings import Settings
from turnlog.store.players import Later, Task
from turnlog.store.store import Store
from turnlog_domain.aggregates import Send
from turnlog_domain.kernel import Command
from turnlog_domain.kernel.log.canonical import digest
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import CancelMatch, CreateMatch
from turnlog_domain.kernel.match.lifecycle import Lifecycle
from turnlog_domain.matches.hosted import HostedMatch
from turnlog_domain.players import commands
from turnlog_domain.players.aggregate import stream_of
from turnlog_domain.players.collecting import is_alone, reward_for
from turnlog_domain.players.pace import clocked
from turnlog_domain.players.pairing import MATCH_PREFIX, Pairing

FIRST_LOOK_MS = 1000
LONGEST_BETWEEN_LOOKS_MS = 600_000


class Processes:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._loader = Loader(store)
        self._sit_ms = int(1000 * settings.sit_seconds)
        self._roll_call = RollCall(store, self._sit_ms)

    def start(self, task: Task) -> Process:
        steps = {
            "create": self._create,
            "absent": self._await_seating,
            "unplayed": self._await_moves,
            "end": self._settle,
            "void": self._revoke,
        }
        if task.kind not in steps:  # `turnlog retry` puts every task into the settling queue.
            self._store.players.add_tasks("tournaments", [task])
            return None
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
                return Later("absent", self._store.clock.now() + min(FIRST_LOOK_MS, self._sit_ms))
        self._roll_call.excuse(match, players)
        yield _to_players(match, ((each, commands.ReleaseSeek(match, again)) for each in players))
        return None

    def _await_seating(self, match: str) -> Process:
        """Cancel the match if someone is late. That is refused if they have come meanwhile."""
        lifecycle = self._lifecycle(match)
        if lifecycle and lifecycle.status == "open":
            # Nobody is a no-show for the time in which the service was away.
            back = self._store.leases.outages(self._store.partition_of(match)).resumed
            since = max(lifecycle.created, back, self._store.clock.leap.end)
            if self._store.clock.now() < (deadline := since + self._sit_ms):
                return Later("absent", min(deadline, self._next_look(lifecycle)))
            [refusal] = yield [Send(match, "absent", CancelMatch())]
            if refusal is None:
                return None
        if lifecycle and lifecycle.clock and not lifecycle.outcome:
            seated = commands.SitDown(match, lifecycle.clock)
            yield _to_players(match, ((each, seated) for each in lifecycle.players if each))
        return (yield from self._await_moves(match))

    def _await_moves(self, match: str) -> Process:
        """Free each player for another pairing once they have moved. Settling frees the rest."""
        yield from ()
        if (lifecycle := self._lifecycle(match)) is None or lifecycle.outcome:
            return None
        moved = zip(lifecycle.starters, lifecycle.moves, strict=True)
        self._roll_call.excuse(match, [player for player, moves in moved if player and moves])
        return None if all(lifecycle.moves) else Later("unplayed", self._next_look(lifecycle))

    def _lifecycle(self, match: str) -> Lifecycle | None:
        """None for a match that has been archived."""
        [hosted] = self._loader.load([match])
        found = cast(HostedMatch, hosted.aggregate).match
        return found.lifecycle if found else None

    def _next_look(self, lifecycle: Lifecycle) -> int:
        now = self._store.clock.now()
        pause = max(FIRST_LOOK_MS, (now - lifecycle.created) // 2)
        return now + min(pause, LONGEST_BETWEEN_LOOKS_MS)

    def _settle(self, name: str) -> Process:
        match = self._ended(name)
        lifecycle, settlements = match.lifecycle, []
        waits = self._roll_call.close(match) if name.startswith(MATCH_PREFIX) else {}
        for seat, player in enumerate(lifecycle.players):
            if player:
                with guarded():
                    reward = reward_for(match, seat)
                stood_up = not lifecycle.started and lifecycle.entropy[seat] is not None
                facts = (name, match.game.name, reward, is_alone(match, seat), stood_up)
                settlements.append((player, commands.SettleMatch(*facts, waits.get(player, 0))))
        gone = {each.player for each in lifecycle.left}.difference(lifecycle.players)
        for player in sorted(filter(None, gone)):
            settled = commands.SettleMatch(name, match.game.name, wait_until=waits.get(player, 0))
            settlements.append((player, settled))
        if settlements:
            yield _to_players(name, settlements)
        return None

    def _revoke(self, name: str) -> Process:
        if collectors := sorted(self._ended(name).lifecycle.collectors):
            yield _to_players(name, ((each, commands.RevokeReward(name)) for each in collectors))
        return None

    def _ended(self, name: str) -> Match[Any]:
        if not (aggregate := self._loader.sound(name)).ended:
            raise TurnlogError("its ending has been lost")
        return cast(HostedMatch, aggregate).playable


def _to_players(match: str, sent: Iterable[tuple[str, Command]]) -> list[Send]:
    return [
        Send(stream_of(player), f"{type(command).__name__}.{digest(match)[:24]}", command)
        for player, command in sent
    ]


def _creation(pairing: Pairing) -> CreateMatch:
    """A registered player's own deck comes when they sit down. Anyone else plays at level 1."""
    game = catalog.game_named(pairing.seeks[0].terms.game)
    terms, progression = clocked(pairing.seeks[0].terms, game), game.progression
    plain = progression.brings(None, 1) if progression else {}
    seats = tuple({"player": s.player} | ({} if s.level else plain) for s in pairing.seeks)
    return CreateMatch(
        terms.game,
        seats,
        terms.options,
        clock=terms.clock,
        join=True,
        pool=terms.pool,
        abort_unplayed=True,
    )
