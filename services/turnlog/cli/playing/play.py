"""`turnlog play`: a match in the terminal, against bots or hot seat."""

import contextlib
import dataclasses
import secrets
import shlex
from pathlib import Path
from typing import Any

import platformdirs

from turnlog import catalog
from turnlog.cli.output import console, say
from turnlog.cli.playing.local import local_service
from turnlog.cli.playing.terminal_session import TerminalSession
from turnlog.cli.setups import options_from, seats_from
from turnlog.errors import TurnlogError
from turnlog.runtime.settings import HERE, Location
from turnlog_domain.bots.choose import usual_bot
from turnlog_domain.kernel.match.seating import lay


def play(
    game: str | None = None,
    *,
    bot: str | None = None,
    people: int = 1,
    seats: int | None = None,
    option: tuple[str, ...] = (),
    deck: tuple[str, ...] = (),
    pack: Path | None = None,
    seed: str | None = None,
    resume: str | None = None,
    location: Location = HERE,
) -> None:
    """Play in the terminal, against bots or with several people at one keyboard.

    Parameters
    ----------
    game
        The game to play.
    bot
        Who takes the other seats: random, greedy, search or an installed bot. By default, greedy.
    people
        How many seats are for people. With several, a hand-over screen comes between them.
    seats
        How many seats there are in all.
    option
        A match option, as NAME=VALUE. It may be given more than once.
    deck
        For each seat in turn: a ready deck's name, a file with a list, or FIELD=VALUE.
    pack
        A content pack of your own.
    seed
        Makes the match repeatable.
    resume
        The id of a match that you left.
    """
    if (game is None) == (resume is None):
        raise TurnlogError(f"name a game ({', '.join(catalog.games())}), or give --resume ID")
    again = ["turnlog", "play"]
    if location.namespace != HERE.namespace:
        again += ["--namespace", location.namespace]
    if location.data != HERE.data:
        again += ["--data", str(location.data)]
    elif location.redis is None and not location.data.exists():
        # Never with --redis, where a chosen data folder would become that server's archive.
        location = dataclasses.replace(location, data=platformdirs.user_data_path("turnlog"))
    match = resume or f"play-{secrets.token_hex(3)}"
    if game is not None:
        rules = catalog.game_named(game)
        content = catalog.pack_from(rules, pack)
        options = options_from(option)
        usual = lay(rules, content, options, seats).seats
        setup = lay(rules, content, options, max(usual, people) if seats is None else seats)
        if not 1 <= people <= setup.seats:
            raise TurnlogError(f"--people must be from 1 to {setup.seats}")
        places: list[dict[str, Any]] = seats_from(rules, setup, deck)
        catalog.bot_named(bot := bot or usual_bot(rules), rules)
        for place in places[people:]:
            place["bot"] = bot
    with local_service(location) as (store, client):
        if game is not None:
            if name := content.hash if pack else None:
                store.packs.add(rules.name, name, content)
            client.create(match, game, places, options=options, seed=seed, pack=name)
        ended = False
        with contextlib.suppress(EOFError, KeyboardInterrupt):
            ended = TerminalSession(client, match, console()).run()
    if not ended:
        say(f"The match is kept. Resume it with: {shlex.join([*again, '--resume', match])}")
        if location.redis:  # The URL is not shown, because it may hold a password.
            say("It needs the same --redis.")
