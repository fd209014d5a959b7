"""How fast `eventsourcing` replays the workload from its in-memory store, decoding included."""

import itertools
import json
import random
import sys
import time

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

ROWS, COLS, HAND = 3, 4, 6
CELLS = ROWS * COLS
# Sides are north, east, south, west. State holds card numbers, not side values.
CARDS = [tuple(1 + (c * 7 + side * 3 + c * side) % 10 for side in range(4)) for c in range(24)]
NEIGHBOURS = [
    [
        (side, r * COLS + c)
        for side, (r, c) in enumerate(
            [(row - 1, col), (row, col + 1), (row + 1, col), (row, col - 1)]
        )
        if 0 <= r < ROWS and 0 <= c < COLS
    ]
    for row in range(ROWS)
    for col in range(COLS)
]


def flips(board: list[int], owner: list[int], player: int, card: int, cell: int) -> list[int]:
    sides = CARDS[card]
    return [
        other
        for side, other in NEIGHBOURS[cell]
        if owner[other] == 1 - player and CARDS[board[other]][(side + 2) % 4] < sides[side]
    ]


class Match(Aggregate):
    def __init__(self, cards: list[int]) -> None:
        self.hands = [cards[:HAND], cards[HAND : 2 * HAND]]
        self.deck = cards[2 * HAND :]
        self.board = [-1] * CELLS
        self.owner = [-1] * CELLS
        self.turn = 0
        self.score: int | None = None

    def place(self, player: int, slot: int, cell: int) -> None:
        if player != self.turn % 2 or self.board[cell] != -1 or not 0 <= slot < HAND:
            raise ValueError("illegal move")
        card = self.hands[player][slot]
        flipped = flips(self.board, self.owner, player, card, cell)
        self._placed(player, card, cell)
        if flipped:
            self._flipped(player, flipped)
        self._drew(player, self.deck[-1])
        if self.turn == CELLS:
            self._ended(self.owner.count(0))

    @event("Placed")
    def _placed(self, player: int, card: int, cell: int) -> None:
        self.hands[player].remove(card)
        self.board[cell], self.owner[cell] = card, player
        self.turn += 1

    @event("Flipped")
    def _flipped(self, player: int, cells: list[int]) -> None:
        for cell in cells:
            self.owner[cell] = player

    @event("Drew")
    def _drew(self, player: int, card: int) -> None:
        self.deck.pop()
        self.hands[player].append(card)

    @event("Ended")
    def _ended(self, score: int) -> None:
        self.score = score


def played(app: Application, whims: random.Random) -> Match:
    match = Match(whims.sample(range(len(CARDS)), len(CARDS)))
    for turn, cell in enumerate(whims.sample(range(CELLS), CELLS)):
        match.place(turn % 2, whims.randrange(HAND), cell)
    app.save(match)
    return match


if __name__ == "__main__":
    app, whims, events = Application(), random.Random(1), 0
    matches = itertools.cycle([played(app, whims).id for _ in range(200)])
    start = time.perf_counter()
    while (spent := time.perf_counter() - start) < float(sys.argv[1]):
        events += app.repository.get(next(matches)).version
    print(json.dumps({"events_per_s": events / spent}))
