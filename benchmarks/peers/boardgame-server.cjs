// boardgame.io as a server process under closed-loop load.
//   node boardgame-server.cjs PORT MATCHES SECONDS [POSTGRESQL_URL]
// It keeps matches in memory, or given a URL, in PostgreSQL behind a cache that holds them all.
// Each match has two sockets, and a move counts when its mover receives the new state.
// Creating and joining matches takes time but counts as no move.
const { fork } = require("node:child_process");
const { once } = require("node:events");
const { setTimeout: sleep } = require("node:timers/promises");
const { makeGame, randomActions } = require("./boardgame-game.cjs");

const [port, matches, seconds] = process.argv.slice(2).map(Number);
const WARM_UP_MS = 3000;

async function serve() {
  const { Server } = require("boardgame.io/server");
  const { StorageCache } = require("@boardgame.io/storage-cache");
  const { PostgresStore } = require("bgio-postgres");
  const url = process.argv[5];
  const db = url && new StorageCache(new PostgresStore(url, { logging: false }));
  const server = Server({ games: [makeGame()], origins: false, db });
  await server.run({ port: { port, host: "127.0.0.1" } });
  process.on("disconnect", () => process.exit());
  process.send("ready");
}

const next = (socket, event) => new Promise((done) => socket.once(event, done));

async function connect() {
  const { io } = require("socket.io-client");
  const options = { transports: ["websocket"], forceNew: true, reconnection: false };
  const socket = io(`http://127.0.0.1:${port}/cards`, options);
  await next(socket, "connect");
  return socket;
}

function move(socket, id, turn, action) {
  return new Promise((done) => {
    socket.on("update", function onUpdate(match, update) {
      if (match !== id || update._stateID !== turn + 1) return;
      socket.off("update", onUpdate);
      done(update);
    });
    socket.emit("update", action, turn, id, action.payload.playerID);
  });
}

async function keepPlaying(seats, table, latencies) {
  for (let round = 0; ; round++) {
    const id = `m${table}-${round}`;
    for (const [player, socket] of seats.entries()) {
      socket.emit("sync", id, `${player}`, undefined, 2);
      await next(socket, "sync");
    }
    let state;
    for (const [turn, action] of randomActions().entries()) {
      const sent = performance.now();
      state = await move(seats[turn % 2], id, turn, action);
      latencies.push(performance.now() - sent);
    }
    if (!state.ctx.gameover) throw new Error("a match did not end");
  }
}

async function main() {
  const server = fork(__filename, process.argv.slice(2), { stdio: ["ignore", "ignore", 2, "ipc"] });
  await once(server, "message");
  const [tables, latencies] = [[], []];
  while (tables.length < matches) tables.push(await Promise.all([connect(), connect()]));
  for (const [table, seats] of tables.entries()) keepPlaying(seats, table, latencies);
  await sleep(WARM_UP_MS);
  latencies.length = 0;
  const start = performance.now();
  await sleep(1000 * seconds);
  const moves_per_s = (1000 * latencies.length) / (performance.now() - start);
  const median_ms = Float64Array.from(latencies).sort()[latencies.length >> 1];
  console.log(JSON.stringify({ moves_per_s, median_ms }));
  server.kill();
  await once(server, "exit");
  process.exit();
}

process.send ? serve() : main();
