"""How the bots judge a duel. Weights are in points, of which a middling monster is worth 10."""

from turnlog_domain.games.duel.bot import imagining
from turnlog_domain.games.duel.content.vocabulary import FieldStats, Stats
from turnlog_domain.games.duel.rules.resolution import Resolve
from turnlog_domain.games.duel.rules.stats import eg_left, field_stats, hp_left
from turnlog_domain.games.duel.state import Fighter, Player, State
from turnlog_domain.kernel import Dice, Game, Strategy, Table
from turnlog_domain.kernel.match.codec import codec_of

CLEAR_LEAD = 40

SHIELD = 3.0
CARD = 2.0
"""The worth of a card in the hand. One in play must be worth more, or the bots would hoard."""
SECRET = 2.5
"""A little more than a card, so that a secret is set, and then sprung for any real gain."""
TERRAIN = 2.0
EQUIPMENT = 1.0
SHORT_DECK = 6
LAST_CARD = 2.5
"""What it costs to draw each card of a short deck, since an empty one loses."""

BODY = 4.0
HP = 0.4
EG = 0.2
BONUS = 0.8
GUARD = 0.4
BREACH = 1.0

ENERGY = 2.0
ENOUGH_ENERGY = 7
"""Points in the energy zone beyond which a card is worth more in the hand."""
TAPPED = 0.2
"""Tapping gains nothing by itself, but no card can be played without it."""


class DuelStrategy(Strategy[State]):
    horizon = 24
    breadth = 24
    budget = 500
    imagine = staticmethod(imagining.imagine)

    def __init__(self, game: Game[State]) -> None:
        self._game = game

    def turn(self, state: State) -> int:
        return state.turn

    def evaluate(self, state: State, seat: int) -> float:
        if state.pending:
            state = self._unanswered(state)
        stats = field_stats(state)
        ours, theirs = (_standing(state, each, stats) for each in (seat, 1 - seat))
        return (ours - theirs) / CLEAR_LEAD

    def _unanswered(self, state: State) -> State:
        """A copy with the pending actions resolved. Otherwise only their costs would count."""
        codec = codec_of(self._game)
        table = Table(self._game, codec.thaw(codec.freeze(state), state.content), Dice(b""))
        while table.state.pending and not table.state.verdict:
            Resolve().run(table)
        return table.state


def _standing(state: State, seat: int, stats: FieldStats) -> float:
    player = state.players[seat]
    if state.verdict:
        return 3 * CLEAR_LEAD * (state.verdict.winner == seat)
    return (
        SHIELD * len(player.shields)
        + CARD * len(player.hand)
        - LAST_CARD * max(0, SHORT_DECK - len(player.deck))
        + SECRET * len(player.secrets)
        + TERRAIN * (player.terrain is not None)
        + sum(_fighter(each, stats[each.id]) for each in player.field)
        + _energy(state, player)
        + (TAPPED if seat == state.to_move and not player.energy else 0)
    )


def _fighter(fighter: Fighter, stats: Stats) -> float:
    return (
        BODY
        + HP * hp_left(fighter, stats)
        + EG * eg_left(fighter, stats)
        + BONUS * max(stats["attack"], stats["arcane"])
        + GUARD * (stats["defence"] + stats["wisdom"])
        + BREACH * (stats["breach"] - 1)
        + EQUIPMENT * len(fighter.equipment)
    )


def _energy(state: State, player: Player) -> float:
    values = state.content.values
    return ENERGY * min(ENOUGH_ENERGY, sum(values[n].amount for n in player.energy + player.tapped))
