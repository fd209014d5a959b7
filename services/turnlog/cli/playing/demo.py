"""`turnlog demo`: a bot match through the queue, shown move by move and then audited."""

import itertools
import secrets
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from turnlog import catalog
from turnlog.cli.output import console, emit
from turnlog.cli.playing.local import local_service
from turnlog.client import BlockingClient, Reply
from turnlog.conformance.trial import Trial
from turnlog.fronts import front_for
from turnlog.fronts.front import plain
from turnlog.fronts.narrator import Narrator
from turnlog.roles.effects import Effects
from turnlog.roles.worker import Worker
from turnlog.runtime.settings import USUAL_DATA, Location
from turnlog.store.server.urls import without_password
from turnlog_domain.bots.choose import SHIPPED_BOTS, usual_bot
from turnlog_domain.kernel import Dice, Game, Setup
from turnlog_domain.kernel.match.codec import codec_of
from turnlog_domain.kernel.match.seating import lay

MAX_TRIES = 40


def demo(
    game: str = "tiles",
    *,
    seed: str | None = None,
    delay: float | None = None,
    json: bool = False,
    redis: str | None = None,
    namespace: str = "turnlog",
) -> int:
    """Start all that is needed, play a bot match through the queue, show it and audit it.

    Parameters
    ----------
    game
        The game to show.
    seed
        Makes the match repeatable.
    delay
        Seconds to pause after each move. By default, a little on a terminal and none elsewhere.
    json
        Print only the audit's verdict, as JSON.
    redis
        The server's URL. Without it, an embedded server runs in a temporary folder.
    namespace
        The prefix of every key.
    """
    rules = catalog.game_named(game)
    setup = lay(rules, catalog.shipped_pack(rules), None, None)
    seed = _showy_seed(rules, setup) if seed is None else seed
    screen = console()
    screen.quiet = json
    pause = (0.25 if sys.stdout.isatty() and not json else 0) if delay is None else max(0, delay)
    match = f"demo-{secrets.token_hex(4)}"
    with (
        tempfile.TemporaryDirectory(prefix="turnlog-") as folder,
        # With no projector and no named archive, it leaves a given server's archive as it is.
        local_service(
            Location(redis=redis, data=USUAL_DATA if redis else Path(folder), namespace=namespace),
            [Worker, Effects],
        ) as service,
    ):
        store, client = service
        screen.print(plain(f"A match of {game} with seed {seed}, on {without_password(store.url)}"))
        seats = [{"player": f"{usual_bot(rules).title()} {letter}"} for letter in "ABCDEFGH"]
        created = client.create(match, game, seats[: setup.seats], seed=seed)
        narrator, drawn = Narrator.opening(created.events[0]), None
        players = Players(rules, setup, seed)
        for update in client.follow(match):
            view = narrator.typed(update.view)
            told = []
            # The effect may be over before we look, so it is the move's reply that says it was due.
            for version, events in itertools.groupby(update.events, lambda each: each["version"]):
                told += narrator.tell(events, view)
                if version == players.effect_due_at:
                    told.append("A counter is at zero: waiting for the timed worker…")
            for sentence in told:
                screen.print(plain(sentence))
            if told and update.view != drawn:
                screen.print(narrator.draw(view), "")
                drawn = update.view
                time.sleep(pause)
            players.move(client, match, update)
        verdict = store.events.log(match).verify([update.head or ""], store.seal_keys.public())
    if json:
        emit(verdict)
    screen.print(plain(f"Audit of {verdict.version} commits: {verdict.status}; {verdict.message}."))
    return int(not verdict.ok)


class Players:
    """Bots that move one at a time, so that each move can be shown."""

    def __init__(self, game: Game[Any], setup: Setup[Any, Any], seed: str) -> None:
        self._game = game
        self._codec = codec_of(game)
        self._setup = setup
        self._dice = Dice(seed.encode())
        self.effect_due_at: int | None = None

    def choose(self, seat: int, view: Any, legal: Any) -> Any:
        return SHIPPED_BOTS[usual_bot(self._game)].choose(
            self._game, self._setup, seat, view, legal, self._dice
        )

    def move(self, client: BlockingClient, match: str, update: Reply) -> None:
        for seat in update.waiting[:1]:
            seen = client.observe(match, seat)
            view, legal = self._codec.typed_view(seen.view), self._codec.typed_moves(seen.legal)
            reply = client.send(match, self.choose(seat, view, legal), seat=seat).unwrap()
            if reply.status == "resolving":
                self.effect_due_at = reply.version


def _showy_seed(game: Game[Any], setup: Setup[Any, Any]) -> str:
    """A fresh seed, whose match has the event that the game most wants to show."""
    wanted = front_for(game.name).highlight
    for tries in itertools.count(1):
        seed = secrets.token_hex(3)
        if wanted is None or tries == MAX_TRIES:
            break
        trial, players = Trial(game, {}, setup.seats, seed), Players(game, setup, seed)
        for _ in trial.questions():
            seat = trial.lifecycle.waiting[0]
            trial.send(seat, players.choose(seat, trial.match.view(seat), trial.match.ask(seat)[1]))
        if any(f'"type":"{wanted.__name__}"'.encode() in line for line in trial.lines):
            break
    return seed
