// Plays any game at random against a bot, with nothing but a stock Redis client.
// It is for a trusted back end. Pages and players' own programs use docs/javascript.md instead.
//
//   npm install --no-save redis
//   TURNLOG_REDIS=$(turnlog url) node examples/player.mjs [URL] [GAME] [NAMESPACE] [MATCH]
//
// Given the id of a match that it began, it goes on with that one. To check its types:
//
//   turnlog schema --typescript > examples/turnlog.d.ts && npx tsc --project examples

/** @import { Command, Envelope, Feed, Reply } from "./turnlog.js" */

import { randomInt, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { createClient } from "redis";

const FIRST_WAIT_MS = 2000;
const LAST_WAIT_MS = 30_000;

const me = `node-${randomUUID()}`;
const given = process.argv.slice(2);
const url = given[0]?.includes("://") ? given.shift() : process.env.TURNLOG_REDIS;
if (!url) throw new Error("give the server's URL, or set TURNLOG_REDIS");
const [game = "tiles", namespace = "turnlog", match = me] = given;
const redis = await createClient({ url, RESP: 2, disableOfflineQueue: true }).connect();
redis.on("error", complain); // With a listener, the client reconnects by itself.

const partitions = Number(await redis.hGet(`${namespace}:meta`, "partitions"));
if (!partitions) throw new Error(`turnlog has never run in the namespace ${namespace}`);
const partition = `${namespace}:{${crc32(match) % partitions}}`;
const backlogLimit = Math.max(256, Math.floor(4096 / partitions));

/** @type {Reader<Reply>} */
const nextReply = reader(`${namespace}:replies:${me}`);
/** @type {Reader<Feed>} */
const nextCommit = reader(`${partition}:feed`);

/** @param {Error} error */
function complain(error) {
  console.error(`redis: ${error.message}`);
}

/**
 * Gives a stream's first new entry that is wanted, or nothing once the time has passed.
 * @template T
 * @typedef {(wanted: (body: T) => boolean, ms: number) => Promise<T | undefined>} Reader
 */

/**
 * It keeps its place, so after a lost connection it reads on from there.
 * @template T
 * @param {string} key
 * @returns {Reader<T>}
 */
function reader(key) {
  let cursor = "0";
  return async (wanted, ms) => {
    for (const until = Date.now() + ms; Date.now() < until; ) {
      const found = await redis
        .xRead({ key, id: cursor }, { BLOCK: 500, COUNT: 500 })
        .catch((error) => sleep(500, complain(error)));
      for (const { id, message } of found?.[0].messages ?? []) {
        cursor = id;
        const body = JSON.parse(message.body);
        if (wanted(body)) return body;
      }
    }
  };
}

/**
 * Holds back while the stream is long, since more would only keep it so.
 * @param {Envelope} envelope
 */
async function post(envelope) {
  if ((await redis.xLen(`${partition}:commands`)) < backlogLimit / 2)
    await redis.xAdd(`${partition}:commands`, "*", { body: JSON.stringify(envelope) });
}

/**
 * Resends under the same id until a reply settles it, so the command applies once.
 * @param {Command} command
 * @param {Pick<Partial<Envelope>, "id" | "seat" | "expect">} more
 */
async function send(command, more) {
  // Each member of the union `Envelope` takes one game's commands, and this plays any game.
  const envelope = /** @type {Envelope} */ ({
    id: randomUUID(),
    match,
    reply_to: me,
    command,
    ...more,
  });
  /** @param {Reply} reply */
  const settles = (reply) => reply.id === envelope.id && reply.error?.code !== "internal";
  for (let wait = FIRST_WAIT_MS; wait <= LAST_WAIT_MS; wait *= 1.5) {
    await post(envelope).catch(complain);
    const reply = await nextReply(settles, wait + randomInt(500));
    if (!reply) continue;
    // After one of these, the match has moved on: observe it and choose again.
    const movedOn = ["stale", "not_your_turn", "paused", "match_over"];
    if (reply.error && !movedOn.includes(reply.error.code)) throw new Error(reply.error.message);
    return reply;
  }
  throw new Error(`${command.type} got no answer; run this again with the match ${match}`);
}

/**
 * Asking from the last version seen gives each event once, whatever was missed meanwhile.
 * @param {number} since
 */
async function observe(since) {
  const seen = await send({ type: "Observe", since }, { seat: 0 });
  for (const event of seen.events ?? []) console.error(`${event.version} ${event.type}`);
  return seen;
}

// The id is fixed, so a second run gets the first one's outcome and creates nothing.
await send({ type: "CreateMatch", game, seats: [{}, { bot: "random" }] }, { id: "create" });
let seen = await observe(0);
while (!seen.result) {
  const { legal, paused, version } = seen;
  if (legal?.length && !paused)
    await send(legal[randomInt(legal.length)], { seat: 0, expect: version });
  else await nextCommit((entry) => entry.match === match && entry.version > version, FIRST_WAIT_MS);
  seen = await observe(version);
}
console.log(JSON.stringify({ match, receipt: seen.head, result: seen.result }));
await redis.close();
