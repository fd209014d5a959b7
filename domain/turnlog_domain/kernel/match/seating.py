"""Creating a match and filling its seats."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import UNSET

from turnlog_domain.kernel.content.faults import Fault, FaultsError, parse, reject
from turnlog_domain.kernel.contract.data import Event
from turnlog_domain.kernel.contract.game import Game, Setup
from turnlog_domain.kernel.contract.refusal import Refusal
from turnlog_domain.kernel.contract.table import Table
from turnlog_domain.kernel.log.chain import seeded_secret
from turnlog_domain.kernel.log.records import Equipped
from turnlog_domain.kernel.match.aggregate import Match
from turnlog_domain.kernel.match.commands import CreateMatch, JoinMatch
from turnlog_domain.kernel.match.events import MatchCreated, Place, SeatJoined
from turnlog_domain.kernel.match.lifecycle import Lifecycle

MAX_DEALS_PER_SEAT = 20
"""A fair lot misses its seat so often less than once in 400 million matches."""

_WHO = ("player", "bot")


def create(match: Match[Any], command: CreateMatch, equipped: Equipped) -> list[Event] | Refusal:
    header = match.header
    if command.game != header.game:
        return Refusal("invalid_setup", f"game: this match is one of {header.game}.")
    if command.seed is not None and seeded_secret(command.seed).hex() != header.secret:
        return Refusal("invalid_setup", "seed: the match's secret does not come from it.")
    if command.rules not in (None, header.rules):
        return Refusal("invalid_setup", f"rules: this match has version {header.rules}.")
    if command.first_mover is not None and command.first_mover >= len(command.seats):
        return Refusal("invalid_setup", "first_mover: the match has no such seat.")
    try:
        setup = lay(match.game, match.content, command.options, len(command.seats), header.rules)
        setup = msgspec.structs.replace(setup, kernel=header.kernel)
        places = _places(match.game, setup, command.seats)
    except FaultsError as error:
        return Refusal("invalid_setup", str(error))
    options = msgspec.json.decode(msgspec.json.encode(setup.options))
    public = (header.commitment, header.game, header.rules, header.pack, options)
    seeded = command.seed is not None
    hosting = (UNSET if command.rated else False, command.pool or UNSET, command.private or UNSET)
    guests = UNSET if command.rate_guests else False
    fairness = (command.abort_unplayed or UNSET, guests, command.fixed_seats or UNSET)
    first = UNSET if command.first_mover is None else command.first_mover
    created = MatchCreated(
        *public, places, command.clock, seeded, command.labels, *hosting, *fairness, first
    )
    present = [seat for seat, place in enumerate(places) if place.bot or not command.join]
    joined: list[Event] = []
    for seat in present:
        player = places[seat].player
        joined.append(
            SeatJoined(
                seat, player, _own_deck(match.game, setup, places[seat], equipped.get(player or ""))
            )
        )
    return [created, *joined]


def join(
    match: Match[Any], seat: int | None, command: JoinMatch, equipped: Equipped
) -> list[Event] | Refusal:
    """Take the given seat, or else the one kept for this player, or else the first free one."""
    lifecycle = match.lifecycle
    free = [each for each in _free_seats(lifecycle, command.player) if seat is None or seat == each]
    strict = match.rulings.guards_seats
    if strict and seat is None:
        free = [each for each in free if lifecycle.places[each].player in (None, command.player)]
    if not free:
        wanted = "No seat is" if seat is None else f"Seat {seat} is not"
        return Refusal("seat_taken", f"{wanted} free for this player.")
    place = lifecycle.places[free[0]]
    player = command.player or place.player
    fixed = (
        _own_deck(match.game, match.setup(), place, equipped.get(player or ""))
        or place.brings
        or {}
    )
    given = msgspec.json.decode(msgspec.json.encode(command))
    given = {key: given[key] for key in given.keys() - {"type", "player", "entropy"}}
    brings = dict(sorted((fixed | given).items()))
    try:
        reject(_changes_to(fixed, given, match) if strict else ())
        reject(_brought_faults(match.game, match.setup(), brings))
    except FaultsError as error:
        return Refusal("invalid_setup", str(error))
    return [SeatJoined(free[0], player, brings or None, command.entropy)]


def deal(match: Match[Any], equipped: Equipped) -> Table[Any]:
    """Start the game, again and again with further dice until the right seat has the first turn.

    So no game needs a rule for that, and each start that its rules allow is as likely as before.
    """
    game, wanted = match.game, match.lifecycle.first_mover
    table, left = match.table(), MAX_DEALS_PER_SEAT * len(match.lifecycle.places)
    while True:
        game.start(table, dealt(match, equipped))
        table.advance()
        left -= 1
        if wanted is None or not left or game.first_mover(table.state) in (wanted, None):
            return table
        match.state = game.initial(match.setup())
        table = Table(game, match.state, table.dice)


def dealt(match: Match[Any], equipped: Equipped) -> list[Any]:
    """What each seat is dealt from. It is settled once all have joined, so their order is moot."""
    game, lifecycle = match.game, match.lifecycle
    seats = [msgspec.convert(place.brings or {}, game.seat_type) for place in lifecycle.places]
    if game.progression and match.rulings.levels_open_seats:
        collected = lifecycle.collected_with(equipped)
        if collections := [seats[seat] for seat in sorted(collected)]:
            for seat in lifecycle.left_open - collected:
                seats[seat] = game.progression.facing(collections, seats[seat])
    return seats


def lay(
    game: Game[Any], content: Any, options: object, seats: int | None, rules: int | None = None
) -> Setup[Any, Any]:
    """Check the options, the number of seats and the rules version. Raises FaultsError."""
    if rules is not None and rules not in game.rules:
        known = ", ".join(map(str, game.rules))
        raise FaultsError([Fault("rules", f"{game.name} has no version {rules}, only {known}")])
    parsed = parse({} if options is None else options, game.options_type, "options")
    count = game.usual_seats(parsed) if seats is None else seats
    if count not in game.seats:
        allowed = " or ".join(map(str, game.seats))
        raise FaultsError([Fault("seats", f"{game.name} takes {allowed} seats, not {count}")])
    setup = Setup(rules or game.rules[-1], content, parsed, count)
    reject(game.setup_faults(setup))
    return setup


def _own_deck(
    game: Game[Any], setup: Setup[Any, Any], place: Place, own: dict[str, Any] | None
) -> dict[str, Any] | None:
    """A player's own deck is used unless the host gave the seat something, or the pack bars it."""
    return None if not own or place.brings or any(_brought_faults(game, setup, own)) else own


def _changes_to(fixed: dict[str, Any], given: dict[str, Any], match: Match[Any]) -> Iterator[Fault]:
    game = match.game
    for name, value in sorted(given.items()):
        rivals = [name, *(first for first, second in game.overridden_by if second == name)]
        settled = [r for r in rivals if fixed.get(r) is not None or match.lifecycle.fixed_seats]
        if value != fixed.get(name) and settled:
            yield Fault(name, f"the host has fixed this seat's {settled[0]}")


def _free_seats(lifecycle: Lifecycle, player: str | None) -> list[int]:
    players = lifecycle.players
    free = [seat for seat, entropy in enumerate(lifecycle.entropy) if entropy is None]
    if player is None:
        return sorted(free, key=lambda seat: players[seat] is not None)
    wanted = player if player in players else None
    return [seat for seat in free if players[seat] == wanted]


def _places(
    game: Game[Any], setup: Setup[Any, Any], seats: tuple[dict[str, Any], ...]
) -> tuple[Place, ...]:
    places: list[Place] = []
    faults: list[Fault] = []
    for seat, given in enumerate(seats):
        brings = {key: value for key, value in given.items() if key not in _WHO}
        found = list(_brought_faults(game, setup, brings))
        try:
            who = parse({key: given[key] for key in _WHO if key in given}, Place)
        except FaultsError as error:
            found += error.faults
        else:
            if who.player is not None and any(who.player == place.player for place in places):
                found.append(Fault("player", "a player takes one seat only"))
            places.append(Place(who.player, who.bot, brings or None))
        faults += (fault.under(f"seats[{seat}]") for fault in found)
    reject(faults)
    return tuple(places)


def _brought_faults(
    game: Game[Any], setup: Setup[Any, Any], brings: dict[str, Any]
) -> Iterator[Fault]:
    try:
        yield from game.seat_faults(setup, parse(brings, game.seat_type))
    except FaultsError as error:
        yield from error.faults
