"""The rules of a Swiss round. `best` takes long, so a worker only checks and seats its answer."""

from collections.abc import Iterable, Sequence
from itertools import chain

from turnlog_domain.tournaments.aggregate import Tournament
from turnlog_domain.tournaments.schedules import Boards, starts

REACH = 32
"""How many places apart two opponents may be. It is doubled until everyone can be paired."""
MAX_IMBALANCE = 2
"""Between how often a player has moved first and second."""
MAX_CLASH = 255
LOT_MODULUS = 2**31 - 1
BYE = -1

Pairs = Sequence[tuple[int, ...]]
"""Players by their place in the draw, and one alone for a bye."""


class Field:
    """The players as they stand before a round, each known by their place in the draw."""

    def __init__(self, tournament: Tournament) -> None:
        self._names = names = tournament.players
        place = {name: n for n, name in enumerate(names)}
        self._halves = [0] * len(names)
        self._starts = list(starts(tournament).values())
        self._met: list[set[int]] = [set() for _ in names]
        for pairing in chain(*tournament.rounds):
            one, other = (*[place[each] for each in pairing.players], BYE)[:2]
            self._met[one].add(other)
            self._halves[one] += pairing.halves[0] if pairing.halves else 0
            if other != BYE:
                self._met[other].add(one)
                self._halves[other] += pairing.halves[1] if pairing.halves else 0
        dice = tournament.dice(len(tournament.rounds) + 1)
        self._lots = [1 + lot for lot in dice.below_each([LOT_MODULUS - 1] * len(names))]
        self._order = sorted((place[each] for each in tournament.active), key=self._standing)

    def fault(self, pairs: Pairs) -> str | None:
        """Which of the rules that never give way these pairs break, if any."""
        if sorted(chain(*pairs)) != sorted(self._order):
            return "each player who is still in must be paired once"
        if sum(len(each) == 1 for each in pairs) > 1:
            return "a round has one bye at most"
        for one, other in map(_with_bye, pairs):
            if other in self._met[one]:
                whom = "had a bye" if other == BYE else f"met {self._names[other]}"
                return f"{self._names[one]} has {whom} already"
        return None

    def boards(self, pairs: Pairs) -> Boards:
        """The leaders come first and a bye last. The first seat goes to whoever is owed it."""

        def claim(player: int) -> tuple[int, ...]:
            return *self._starts[player], self._lots[player], player

        ranked = sorted(pairs, key=lambda each: (-len(each), min(map(self._standing, each))))
        return tuple(tuple(self._names[n] for n in sorted(each, key=claim)) for each in ranked)

    def cost(self, pairs: Iterable[tuple[int, ...]]) -> int:
        """The lower, the better. Any two pairings of one cost are equally fair."""
        return sum(self._cost(*_with_bye(each)) for each in pairs)

    def best(self) -> Pairs:
        """A pairing of the lowest cost, or nothing if every pairing would have a fault."""
        import rustworkx  # Only here, because it is slow to import and few processes need it.

        nodes, reach = [*self._order, *[BYE] * (len(self._order) % 2)], REACH
        while True:
            graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
            graph.add_nodes_from(nodes)
            graph.add_edges_from(
                [
                    (n, m, 2**96 - self._cost(one, nodes[m]))
                    for n, one in enumerate(self._order)
                    for m in sorted({*range(n + 1, min(n + reach + 1, len(nodes)))} | self._bye())
                    if nodes[m] not in self._met[one]
                ]
            )
            found = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
            if 2 * len(found) == len(nodes):
                return sorted(tuple(sorted({nodes[n], nodes[m]} - {BYE})) for n, m in found)
            if reach >= len(nodes):
                return []
            reach *= 2

    def _bye(self) -> set[int]:
        """The bye's node, which is within everyone's reach."""
        return {len(self._order)} if len(self._order) % 2 else set()

    def _standing(self, player: int) -> tuple[int, int, int]:
        return -self._halves[player], self._lots[player], player

    def _cost(self, one: int, other: int) -> int:
        """Each rule's shift is so wide that no sum over the rules below it can outweigh it."""
        if other == BYE:
            return self._halves[one] << 88 | self._lots[one]
        mine, theirs = self._starts[one].balance, self._starts[other].balance
        clash = min(max(0, mine * theirs), MAX_CLASH)
        is_lopsided = clash > 0 and min(abs(mine), abs(theirs)) >= MAX_IMBALANCE
        gap = self._halves[one] - self._halves[other]
        lot = self._lots[one] * self._lots[other] % LOT_MODULUS
        return is_lopsided << 79 | gap * gap << 58 | clash << 40 | lot


def _with_bye(pair: tuple[int, ...]) -> tuple[int, int]:
    return pair[0], pair[1] if len(pair) > 1 else BYE
