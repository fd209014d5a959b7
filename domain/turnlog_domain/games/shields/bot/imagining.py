"""A whole state built from one seat's view, with what it cannot see drawn by lot."""

from turnlog_domain.games.shields.board import CENTRES, SEATS
from turnlog_domain.games.shields.bot.guesses import Guesser
from turnlog_domain.games.shields.content.pack import ShieldsSetup
from turnlog_domain.games.shields.state import (
    Assault,
    Battle,
    Fighter,
    Ground,
    Player,
    Screen,
    Side,
    Stack,
    State,
)
from turnlog_domain.games.shields.versions import VERSIONS
from turnlog_domain.games.shields.view import AssaultView, BattleView, SideView, View
from turnlog_domain.kernel import Dice


def imagine(setup: ShieldsSetup, view: View, seat: int, dice: Dice) -> State:
    guess = Guesser(setup.content, dice)
    state = State(
        setup.content,
        setup.options,
        VERSIONS[setup.rules],
        [_player(view, each, guess) for each in SEATS],
        round=view.round,
        phase=view.phase,
        undecided=list(view.undecided),
        to_move=view.to_move or 0,
        bare=[list(player.bare) for player in view.players],
    )
    _lay_board(state, view, guess)
    if view.phase == "organise":
        _raise_screens(state, view)
    if view.battle:
        _join_battle(state, view.battle, guess)
    if view.assault:
        _join_assault(state, view.assault, seat == view.assault.attacker, guess)
    return state


def _player(view: View, seat: int, guess: Guesser) -> Player:
    seen, own = view.players[seat], seat == view.seat
    top = [seen.top] if seen.top else []
    return Player(
        seen.guardian.name,
        stones=seen.stones,
        deck=top + guess.cards(seen.deck - len(top)),
        top_shown=bool(top),
        hand=list(view.hand) if own else sorted(guess.cards(seen.hand)),
        discards=list(seen.discards),
        unseen=list(view.unseen_discards) if own else guess.cards(seen.unseen_discards),
        trophies=list(seen.trophies),
    )


def _lay_board(state: State, view: View, guess: Guesser) -> None:
    for place in view.board:
        if ground := place.terrain:
            card = ground.card or guess.card()
            state.grounds[place.space] = Ground(ground.owner, card, ground.face_down)
        for seen in place.stacks:
            creatures = list(seen.creatures or guess.creatures(seen.count))
            stack = Stack(creatures, seen.shield, seen.turned)
            state.players[seen.seat].stacks[place.space] = stack


def _raise_screens(state: State, view: View) -> None:
    for seat, player in enumerate(state.players):
        player.screen = Screen(
            len(player.hand),
            len(player.unseen),
            state.outlines(seat),
            placing=seat == view.seat and not view.may_take_back,
            done=view.players[seat].organised,
            taken_back=view.taken_back if seat == view.seat else 0,
        )


def _join_battle(state: State, seen: BattleView, guess: Guesser) -> None:
    sides = [_side(side, guess) for side in seen.sides]
    for player, side, shown in zip(state.players, sides, seen.sides, strict=True):
        if side.chosen and shown.waiting is None:
            side.pick = guess.pick(side, seen.stage)
        player.stacks[seen.space].creatures = sorted(side.survivors())
    place = (seen.space, seen.attacker, seen.fallbacks)
    state.battle = Battle(*place, sides, seen.stage, seen.to_act, seen.passes, seen.loser)


def _side(seen: SideView, guess: Guesser) -> Side:
    line = [Fighter(each.card, each.role, each.fate, each.pressure) for each in seen.line]
    waiting = list(seen.waiting or guess.beside([each.card for each in line], seen.count))
    return Side(waiting, line, seen.chosen, seen.pick, seen.front, list(seen.aid))


def _join_assault(state: State, seen: AssaultView, own: bool, guess: Guesser) -> None:
    stack = state.players[seen.attacker].stacks[CENTRES[1 - seen.attacker]]
    shown = [*seen.met, seen.facing] if seen.facing else list(seen.met)
    if not own:
        stack.creatures = sorted(shown + guess.beside(shown, seen.count))
    waiting = list(stack.creatures)
    for card in shown:
        waiting.remove(card)
    state.assault = Assault(
        seen.attacker, waiting, seen.facing, list(seen.met), list(seen.beaten), seen.boost
    )
