"""Looking up the decks of the registered players whom a command seats."""

from typing import Any

from msgspec import structs

from turnlog_domain.aggregates import Library, Moment
from turnlog_domain.kernel import FaultsError, parse
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import CreateMatch, JoinMatch
from turnlog_domain.kernel.match.committing import Submission
from turnlog_domain.players.aggregate import stream_of
from turnlog_domain.players.collecting import equipment


def equip(
    match: Match[Any], submission: Submission, library: Library, moment: Moment
) -> Submission:
    """The decks go into the commit, so that the audit needs nothing but the log."""
    game, command = match.game, submission.command
    if not (game.progression and (players := _players_seated(match, submission))):
        return submission
    try:
        given = command.options if isinstance(command, CreateMatch) else match.lifecycle.options
        options = parse(given or {}, game.options_type)
    except FaultsError:
        return submission  # The decider says what is wrong.
    equipped = {}
    for player in moment.peers([stream_of(id) for id in players]):
        if brings := equipment(player.state, game, library.shipped_pack(game), options):
            equipped[player.id] = brings
    return structs.replace(submission, equipped=equipped or None)


def _players_seated(match: Match[Any], submission: Submission) -> list[str]:
    command, named = submission.command, list[object]()
    if isinstance(command, CreateMatch) and not command.join:
        named += (seat.get("player") for seat in command.seats[: max(match.game.seats)])
    elif isinstance(command, JoinMatch) and match.lifecycle.status == "open":
        kept = None if submission.seat is None else match.lifecycle.players[submission.seat]
        named.append(command.player or kept)
    return [player for player in named if isinstance(player, str)]
