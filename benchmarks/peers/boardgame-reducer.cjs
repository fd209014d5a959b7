// boardgame.io without a network: reducer moves/s, or log replay moves/s. Prints one JSON line.
//   node boardgame-reducer.cjs --seconds 3 [--replay]
const assert = require("node:assert");
const { parseArgs } = require("node:util");
const { CELLS, makeGame, randomActions } = require("./boardgame-game.cjs");
const { CreateGameReducer, InitializeGame, ProcessGameConfig } = require("boardgame.io/internal");

const { values: args } = parseArgs({
  options: {
    seconds: { type: "string", default: "3" },
    replay: { type: "boolean", default: false },
  },
});
const game = ProcessGameConfig(makeGame());
const reducer = CreateGameReducer({ game });
const fold = (state, actions) => actions.reduce((s, action) => reducer(s, action), state);

// Replay decodes the stored initial state and log, and runs the logged moves through the rules again.
function replay({ stored }) {
  const { initial, log } = JSON.parse(stored);
  return fold(
    initial,
    log.filter((e) => e.action.type === "MAKE_MOVE").map((e) => e.action),
  );
}

const matches = Array.from({ length: 200 }, () => {
  const initial = InitializeGame({ game, numPlayers: 2 }),
    actions = randomActions(),
    log = [];
  let state = initial;
  for (const action of actions) {
    state = reducer(state, action);
    log.push(...state.deltalog);
  }
  const match = { initial, actions, stored: JSON.stringify({ initial, log }) };
  assert(state.ctx.gameover);
  assert.deepStrictEqual(replay(match).G, state.G);
  return match;
});

function run(seconds) {
  const start = performance.now(),
    cpu = process.cpuUsage();
  let played = 0;
  while (performance.now() - start < seconds * 1000) {
    const match = matches[played++ % matches.length];
    if (args.replay) replay(match);
    else fold(match.initial, match.actions);
  }
  const { user, system } = process.cpuUsage(cpu),
    moves = played * CELLS;
  return {
    moves_per_s: Math.round((moves / (performance.now() - start)) * 1000),
    cpu_us: +((user + system) / moves).toFixed(1),
  };
}

run(1);
console.log(JSON.stringify(run(Number(args.seconds))));
