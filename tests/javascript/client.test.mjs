// The packed client against a real gateway, over connections that these tests spoil.

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Gateway } from "turnlog-client";

const [PATIENCE, QUIET] = [12_000, 15_000];
const KEEP = { type: "KeepHand" };

// The client's long timers fire only when a test says so.
const timers = new Map();
const real = { setTimeout, clearTimeout, fetch };
globalThis.setTimeout = (action, ms, ...rest) => {
  if (ms !== PATIENCE && ms !== QUIET) return real.setTimeout(action, ms, ...rest);
  const timer = { action, ms };
  timers.set(timer, timer);
  return timer;
};
globalThis.clearTimeout = (timer) => timers.delete(timer) || real.clearTimeout(timer);

function expire(ms) {
  const timer = [...timers.values()].find((each) => each.ms === ms);
  timers.delete(timer);
  timer.action();
}

/** A real socket, which can lose the frames that `loses` picks. */
class Wire extends WebSocket {
  static all = [];
  sent = [];
  got = [];
  loses = () => false;

  constructor(url) {
    super(url);
    Wire.all.push(this);
    this.addEventListener("message", (event) => {
      this.got.push(JSON.parse(event.data));
      if (this.loses(this.got.at(-1))) event.stopImmediatePropagation();
    });
  }

  send(text) {
    this.sent.push(JSON.parse(text));
    super.send(text);
  }
}

const gateway = new Gateway(process.env.GATEWAY, { WebSocket: Wire });
const opened = [];

afterEach(() => {
  for (const table of opened.splice(0)) table.close();
  globalThis.fetch = real.fetch;
  assert.equal(timers.size, 0, "a closed client leaves no timer");
});

async function until(condition) {
  while (!condition()) await sleep(5);
}

async function seated() {
  const { match, invitations } = await gateway.call("matches", { game: "tiles", seats: [{}, {}] });
  const seats = await Promise.all(
    invitations.map((invitation) => gateway.join(match, { invitation })),
  );
  return { match, tokens: seats.map(({ token }) => token), path: `matches/${match}` };
}

async function follow(match, options, through = gateway) {
  const heard = { events: [], troubles: [], replies: [] };
  const table = through.follow(match, {
    onUpdate: ({ state }) => heard.events.push(...state.events),
    onReply: (reply) => heard.replies.push(reply),
    onTrouble: (error) => heard.troubles.push(error),
    ...options,
  });
  opened.push(table);
  await until(() => table.update || table.closed);
  return { table, wire: Wire.all.at(-1), ...heard };
}

test("a move whose answer is lost is made once, and each event is heard once", async () => {
  const { match, tokens, path } = await seated();
  const { table, wire, events, troubles } = await follow(match, { token: tokens[0] });
  const { version } = table.update.state;
  wire.loses = () => true;
  const moving = table.move(KEEP);
  await until(() => wire.got.some(({ type }) => type === "reply"));
  await gateway.send(`${path}/commands`, { command: KEEP }, tokens[1]);
  expire(PATIENCE);
  assert.deepEqual([(await moving).ok, (await moving).version], [true, version + 1]);
  assert.deepEqual(Wire.all.at(-1).sent[1], wire.sent[1]);
  assert.deepEqual([troubles.length, troubles[0].passing], [1, true]);
  const whole = await gateway.call(`${path}?since=0`, null, tokens[0]);
  await until(() => table.update.state.version === whole.version);
  assert.deepEqual(
    events.map(({ type }) => type),
    whole.events.map(({ type }) => type),
  );
});

test("a quiet socket is pinged, and replaced only if it does not answer", async () => {
  const { table, wire } = await follow((await seated()).match, { words: false });
  assert.equal(table.update.told, undefined);
  expire(QUIET);
  await until(() => wire.got.at(-1).type === "pong");
  assert.deepEqual(
    [...timers.values()].map(({ ms }) => ms),
    [QUIET],
  );
  wire.loses = () => true;
  expire(QUIET);
  expire(PATIENCE);
  await until(() => Wire.all.at(-1) !== wire && Wire.all.at(-1).got.length);
  assert.equal(Wire.all.at(-1).sent[0].since, table.update.state.version);
});

test("only a socket that asks is told who is connected", async () => {
  const { match, tokens } = await seated();
  const { wire } = await follow(match, { token: tokens[1] });
  let connected = null;
  await follow(match, { onPresence: (seats) => (connected = seats) });
  await until(() => connected);
  assert.deepEqual(connected, [false, true]);
  assert.equal(wire.sent[0].presence, undefined);
});

test("a move is shown by the time it resolves, and a double click is refused", async () => {
  const { match, tokens, path } = await seated();
  await gateway.send(`${path}/commands`, { command: KEEP }, tokens[1]);
  const { table } = await follow(match, { token: tokens[0] });
  const [first, second] = [table.move(KEEP), table.move(KEEP)];
  assert.ok((await first).version <= table.update.state.version);
  assert.equal((await second).error.code, "stale");
  assert.equal(table.pending, false);
});

test("a bad move is answered, and does not hold up the next", async () => {
  const { match, tokens } = await seated();
  const { table } = await follow(match, { token: tokens[0] });
  assert.equal((await table.move(KEEP, { expect: -1 })).error.code, "malformed");
  await assert.rejects(table.move({ type: "x".repeat(70_000) }), { code: "too_large" });
  assert.ok((await table.move(KEEP)).ok);
});

test("a move in the outbox is sent by the next page", async () => {
  const { match, tokens } = await seated();
  const kept = new Map();
  const storage = {
    getItem: (key) => kept.get(key) ?? null,
    setItem: (key, value) => kept.set(key, value),
    removeItem: (key) => kept.delete(key),
  };
  const options = { token: () => tokens[0], outbox: { storage, key: "moves" } };
  const before = await follow(match, options);
  before.wire.send = () => {};
  const moving = before.table.move(KEEP);
  before.table.close();
  await assert.rejects(moving, { code: "closed" });
  const { replies } = await follow(match, options);
  await until(() => replies.length);
  assert.deepEqual([replies[0].ok, kept.size], [true, 0]);
});

test("a move that meets the rate limit is sent again under its id", async () => {
  const { match, tokens } = await seated();
  const strict = new Gateway(process.env.STRICT_GATEWAY, { WebSocket: Wire });
  const { table, wire, troubles } = await follow(match, { token: tokens[0] }, strict);
  while (!troubles.length) assert.ok((await table.move({ type: "Observe" })).ok);
  assert.equal(troubles[0].code, "rate_limited");
  assert.deepEqual(wire.sent.at(-1), wire.sent.at(-2));
});

test("a refused socket says why, and is not tried again", async () => {
  const { table, troubles } = await follow((await seated()).match, { token: "forged" });
  assert.deepEqual([troubles[0].code, troubles[0].passing], ["unauthorized", false]);
  await assert.rejects(table.move(KEEP), { code: "closed" });
});

test("a join or a command whose answer is lost is asked again, and applies once", async () => {
  const { match, invitations } = await gateway.call("matches", { game: "tiles", seats: [{}, {}] });
  let requests = 0;
  globalThis.fetch = async (...request) => {
    const response = await real.fetch(...request);
    if (requests++ % 2 === 0) throw new TypeError("fetch failed");
    return response;
  };
  await gateway.join(match, { invitation: invitations[0] });
  const { token } = await gateway.join(match, { invitation: invitations[1] });
  assert.ok((await gateway.send(`matches/${match}/commands`, { command: KEEP }, token)).ok);
  assert.equal(requests, 6);
  await assert.rejects(gateway.call("games"), { code: "unavailable", passing: true });
  await assert.rejects(gateway.call("me"), { code: "unauthorized", passing: false });
});
