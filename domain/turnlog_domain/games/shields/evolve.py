"""How each event outside a battle changes the state."""

from turnlog_domain.games.shields import events
from turnlog_domain.games.shields.board import Space
from turnlog_domain.games.shields.state import Ground, Player, Screen, Stack, State, Verdict
from turnlog_domain.kernel import Fold, known
from turnlog_domain.kernel.contract import hands

fold = Fold[State]()
fold.on(events.DeckShuffled)(hands.deck_shuffled)
fold.on(events.HandKept)(hands.hand_kept)
fold.on(events.HandReturned)(hands.hand_returned)


@fold.on(events.SeatPrepared)
def seat_prepared(state: State, event: events.SeatPrepared) -> None:
    state.players[event.seat] = Player(event.guardian, event.deck, event.stones)
    state.undecided.append(event.seat)


@fold.on(events.CardsDrawn)
def cards_drawn(state: State, event: events.CardsDrawn) -> None:
    player = state.players[event.seat]
    player.hand = sorted([*player.hand, *event.cards])
    player.top_shown = False
    del player.deck[: event.count]


@fold.on(events.StoneSpent)
def stone_spent(state: State, event: events.StoneSpent) -> None:
    state.players[event.seat].stones -= 1


@fold.on(events.OrganisingBegan)
def organising_began(state: State, event: events.OrganisingBegan) -> None:
    state.phase = "organise"
    for seat, player in enumerate(state.players):
        player.screen = Screen(len(player.hand), len(player.unseen), state.outlines(seat))


@fold.on(events.CardsTakenBack)
def cards_taken_back(state: State, event: events.CardsTakenBack) -> None:
    player = state.players[event.seat]
    known(player.screen).taken_back += 1
    known(player.screen).commands += 1
    stack = player.stacks.pop(event.space)
    player.hand = sorted(player.hand + stack.creatures + ([stack.shield] if stack.shield else []))


@fold.on(events.CardPlaced)
def card_placed(state: State, event: events.CardPlaced) -> None:
    player = state.players[event.seat]
    player.hand.remove(event.card)
    known(player.screen).placing = True
    known(player.screen).commands += 1
    is_creature = event.card in state.content.creatures
    merge(player, event.space, Stack([event.card]) if is_creature else Stack(shield=event.card))


@fold.on(events.CardDiscarded)
def card_discarded(state: State, event: events.CardDiscarded) -> None:
    player = state.players[event.seat]
    player.hand.remove(event.card)
    player.unseen.append(event.card)
    known(player.screen).placing = True
    known(player.screen).commands += 1


@fold.on(events.OrganisingFinished)
def organising_finished(state: State, event: events.OrganisingFinished) -> None:
    known(state.players[event.seat].screen).done = True


@fold.on(events.StrongholdsShown)
def strongholds_shown(state: State, event: events.StrongholdsShown) -> None:
    state.phase = "initiative"
    for player in state.players:
        player.screen = None


@fold.on(events.InitiativeTied)
def initiative_tied(state: State, event: events.InitiativeTied) -> None:
    for player in state.players:
        player.deck.append(player.deck.pop(0))
        player.top_shown = False


@fold.on(events.InitiativeWon)
def initiative_won(state: State, event: events.InitiativeWon) -> None:
    state.phase = "move"
    state.to_move = event.seat
    for player in state.players:
        player.top_shown |= event.cards is not None


@fold.on(events.ShieldTurned)
def shield_turned(state: State, event: events.ShieldTurned) -> None:
    state.players[event.seat].stacks[event.space].turned = True
    state.to_move = 1 - event.seat


@fold.on(events.ShieldMoved)
def shield_moved(state: State, event: events.ShieldMoved) -> None:
    player = state.players[event.seat]
    merge(player, event.path[-1], player.stacks.pop(event.origin))


@fold.on(events.StackLost)
def stack_lost(state: State, event: events.StackLost) -> None:
    player = state.players[event.seat]
    del player.stacks[event.space]
    player.discards += event.creatures
    if event.shield:
        state.players[1 - event.seat].trophies.append(event.shield)


@fold.on(events.TerrainPhaseBegan)
def terrain_phase_began(state: State, event: events.TerrainPhaseBegan) -> None:
    state.phase = "terrain"
    state.bare = [list(lands) for lands in event.lands]


@fold.on(events.TerrainRemoved)
def terrain_removed(state: State, event: events.TerrainRemoved) -> None:
    ground = state.grounds.pop(event.space)
    player = state.players[ground.owner]
    (player.unseen if ground.face_down else player.discards).append(ground.card)


@fold.on(events.TerrainLaid)
def terrain_laid(state: State, event: events.TerrainLaid) -> None:
    state.players[event.seat].hand.remove(known(event.card))
    state.grounds[event.space] = Ground(event.seat, known(event.card), event.face_down)
    state.bare[event.seat].remove(event.space)


@fold.on(events.CreatureGivenUp)
def creature_given_up(state: State, event: events.CreatureGivenUp) -> None:
    player = state.players[event.seat]
    player.stacks[event.space].creatures.remove(known(event.card))
    player.unseen.append(known(event.card))
    state.bare[event.seat].remove(event.space)


@fold.on(events.RoundEnded)
def round_ended(state: State, event: events.RoundEnded) -> None:
    state.round = event.round + 1
    state.phase = "draw"
    for player in state.players:
        for stack in player.stacks.values():
            stack.turned = False


@fold.on(events.GameDecided)
def game_decided(state: State, event: events.GameDecided) -> None:
    state.verdict = Verdict(event.winner, event.reason)


def merge(player: Player, space: Space, arriving: Stack) -> None:
    stack = player.stacks.setdefault(space, Stack())
    stack.creatures = sorted(stack.creatures + arriving.creatures)
    if arriving.shield:
        stack.shield, stack.turned = arriving.shield, arriving.turned
