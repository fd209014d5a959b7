"""How each event changes the state."""

from turnlog_domain.games.tiles import events
from turnlog_domain.games.tiles.board import SIDES, Cell
from turnlog_domain.games.tiles.state import State, Tile
from turnlog_domain.kernel import Fold, known
from turnlog_domain.kernel.contract import hands

fold = Fold[State]()
fold.on(events.DeckShuffled)(hands.deck_shuffled)
fold.on(events.HandKept)(hands.hand_kept)
fold.on(events.HandReturned)(hands.hand_returned)


@fold.on(events.BoardLaid)
def board_laid(state: State, event: events.BoardLaid) -> None:
    state.walls = event.walls
    state.first = state.to_move = event.first


@fold.on(events.DeckChosen)
def deck_chosen(state: State, event: events.DeckChosen) -> None:
    state.players[event.seat].level = event.level


@fold.on(events.CardsDrawn)
def cards_drawn(state: State, event: events.CardsDrawn) -> None:
    player = state.players[event.seat]
    player.hand += event.cards
    del player.deck[: event.count]


@fold.on(events.TurnStarted)
def turn_started(state: State, event: events.TurnStarted) -> None:
    state.turn_open = True


@fold.on(events.TurnSkipped)
def turn_skipped(state: State, event: events.TurnSkipped) -> None:
    # T30: a skipped turn does not use up a Magnet.
    magnet = state.magnet
    _close_turn(state)
    state.magnet = magnet


@fold.on(events.CardSacrificed)
def card_sacrificed(state: State, event: events.CardSacrificed) -> None:
    _discard(state, event.cell)


@fold.on(events.CardPlaced)
def card_placed(state: State, event: events.CardPlaced) -> None:
    card = known(event.card)
    state.players[event.seat].hand.remove(card)
    tile = Tile(card, event.owner, event.seat)
    if event.hidden_for:
        tile.counters["Spy"] = event.hidden_for
    elif card.abilities:
        tile.wake()
    state.put(event.cell, tile)
    state.passed = ()
    _close_turn(state)


@fold.on(events.CardsExchanged)
def cards_exchanged(state: State, event: events.CardsExchanged) -> None:
    player = state.players[event.seat]
    player.hand = [card for card in player.hand if card not in event.cards]
    player.discards += event.cards
    state.passed = ()
    _close_turn(state)


@fold.on(events.SeatPassed)
def seat_passed(state: State, event: events.SeatPassed) -> None:
    state.passed = (*state.passed, event.seat) if event.counts else ()
    _close_turn(state)


@fold.on(events.TileFlipped)
def tile_flipped(state: State, event: events.TileFlipped) -> None:
    state.board[event.cell].owner = event.owner


@fold.on(events.BonusScored)
def bonus_scored(state: State, event: events.BonusScored) -> None:
    state.players[event.seat].bonus += event.half_points


@fold.on(events.MagnetSet)
def magnet_set(state: State, event: events.MagnetSet) -> None:
    state.magnet = event.cell


@fold.on(events.CounterDropped)
def counter_dropped(state: State, event: events.CounterDropped) -> None:
    state.board[event.cell].counters[event.ability] = event.rounds


@fold.on(events.AbilityEnded)
def ability_ended(state: State, event: events.AbilityEnded) -> None:
    del state.board[event.cell].counters[event.ability]


@fold.on(events.SageGrew)
def sage_grew(state: State, event: events.SageGrew) -> None:
    tile = state.board[event.cell]
    gains = zip(SIDES, tile.gains, strict=True)
    top, right, bottom, left = (gain + (side == event.side) for side, gain in gains)
    tile.gains = (top, right, bottom, left)


@fold.on(events.SpyRevealed)
def spy_revealed(state: State, event: events.SpyRevealed) -> None:
    state.board[event.cell].wake()


@fold.on(events.TraitorTurned)
def traitor_turned(state: State, event: events.TraitorTurned) -> None:
    tile = state.board[event.cell]
    tile.owner = event.owner
    del tile.counters["Traitor"]


@fold.on(events.PhantomLeft)
def phantom_left(state: State, event: events.PhantomLeft) -> None:
    _discard(state, event.cell)


@fold.on(events.SeatRetired)
def seat_retired(state: State, event: events.SeatRetired) -> None:
    state.retired.append(event.seat)
    if event.seat in state.undecided:
        state.undecided.remove(event.seat)


def _close_turn(state: State) -> None:
    state.magnet = None
    state.to_move = (state.to_move + 1) % len(state.players)
    state.turn_open = False


def _discard(state: State, cell: Cell) -> None:
    tile = state.lift(cell)
    player = state.players[tile.played_by]
    player.discards.append(tile.card)
    player.departed.append(tile.card)
