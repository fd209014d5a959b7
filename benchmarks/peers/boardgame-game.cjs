// The workload as a boardgame.io game: 3x4 board, 24 cards, 12 moves a match.
process.env.NODE_ENV ??= "production"; // development mode adds a serialisability check per move
const { INVALID_MOVE } = require("boardgame.io/core");

const ROWS = 3,
  COLS = 4,
  CELLS = ROWS * COLS,
  HAND = 6;
// Sides are north, east, south, west. State holds card numbers, not side values.
const CARDS = Array.from({ length: 24 }, (_, c) =>
  [0, 1, 2, 3].map((side) => 1 + ((c * 7 + side * 3 + c * side) % 10)),
);
const NEIGHBOURS = Array.from({ length: CELLS }, (_, cell) => {
  const row = Math.floor(cell / COLS),
    col = cell % COLS;
  return [
    [row - 1, col],
    [row, col + 1],
    [row + 1, col],
    [row, col - 1],
  ]
    .map(([r, c], side) => (r >= 0 && r < ROWS && c >= 0 && c < COLS ? [side, r * COLS + c] : null))
    .filter(Boolean);
});

function place({ G, playerID }, slot, cell) {
  const me = Number(playerID),
    hand = G.hands[me];
  if (hand[slot] === undefined || G.board[cell] !== -1) return INVALID_MOVE;
  const [card] = hand.splice(slot, 1);
  G.board[cell] = card;
  G.owner[cell] = me;
  for (const [side, other] of NEIGHBOURS[cell]) {
    if (G.owner[other] === 1 - me && CARDS[G.board[other]][(side + 2) % 4] < CARDS[card][side]) {
      G.owner[other] = me;
    }
  }
  if (G.deck.length) hand.push(G.deck.pop());
}

function makeGame() {
  return {
    name: "cards",
    disableUndo: true,
    setup: ({ random }) => {
      const deck = random.Shuffle(CARDS.map((_, c) => c));
      const hands = [deck.splice(0, HAND), deck.splice(0, HAND)];
      return { deck, hands, board: Array(CELLS).fill(-1), owner: Array(CELLS).fill(-1) };
    },
    turn: { minMoves: 1, maxMoves: 1 },
    moves: { place: { move: place, client: false } },
    endIf: ({ G }) => {
      if (G.board.includes(-1)) return undefined;
      const first = G.owner.filter((o) => o === 0).length;
      return first * 2 === CELLS ? { draw: true } : { winner: first * 2 > CELLS ? "0" : "1" };
    },
    playerView: ({ G, playerID }) => ({
      board: G.board,
      owner: G.owner,
      deck: G.deck.length,
      hands: G.hands.map((hand, p) => (String(p) === playerID ? hand : hand.length)),
    }),
  };
}

// Twelve legal actions. A hand always holds six cards, so no game state is needed.
function randomActions() {
  const free = Array.from({ length: CELLS }, (_, cell) => cell);
  const below = (n) => Math.floor(Math.random() * n);
  return Array.from({ length: CELLS }, (_, turn) => ({
    type: "MAKE_MOVE",
    payload: {
      type: "place",
      args: [below(HAND), free.splice(below(free.length), 1)[0]],
      playerID: String(turn % 2),
    },
  }));
}

module.exports = { CELLS, makeGame, randomActions };
