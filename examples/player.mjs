// Plays any game at random against a bot, with nothing but a stock Redis client.
//
//   npm install --no-save redis && node examples/player.mjs redis://127.0.0.1:6390 [GAME] [NAMESPACE]

import { randomInt, randomUUID } from "node:crypto";
import { crc32 } from "node:zlib";
import { createClient } from "redis";

const [url, game = "tiles", namespace = "turnlog"] = process.argv.slice(2);
const redis = await createClient({ url, RESP: 2 }).connect();

const match = `node-${randomUUID()}`;
const partition = crc32(match) % Number(await redis.hGet(`${namespace}:meta`, "partitions"));
const commands = `${namespace}:{${partition}}:commands`;
const feed = `${namespace}:{${partition}}:feed`;
const replies = `${namespace}:replies:${match}`;
const cursors = { [replies]: "0", [feed]: "0" };

/** The first new entry that is wanted, or nothing once two seconds have passed. */
async function next(key, wanted) {
  const until = Date.now() + 2000;
  while (Date.now() < until) {
    const found = await redis.xRead({ key, id: cursors[key] }, { BLOCK: 500, COUNT: 500 });
    for (const { id, message } of found?.[0].messages ?? []) {
      cursors[key] = id;
      const body = JSON.parse(message.body);
      if (wanted(body)) return body;
    }
  }
}

/** Resends under the same id until the reply comes, so the command applies once. */
async function send(command, more = {}) {
  const id = randomUUID();
  const body = JSON.stringify({ id, match, reply_to: match, command, ...more });
  for (;;) {
    await redis.xAdd(commands, "*", { body });
    const reply = await next(replies, (each) => each.id === id);
    if (reply?.error && reply.error.code !== "stale") throw new Error(reply.error.message);
    if (reply) return reply;
  }
}

await send({ type: "CreateMatch", game, seats: [{}, { bot: "random" }] });
let seen = await send({ type: "Observe" }, { seat: 0 });
while (!seen.result) {
  if (seen.legal.length) {
    const choice = seen.legal[randomInt(seen.legal.length)];
    seen = await send(choice, { seat: 0, expect: seen.version, observe: true });
  } else {
    await next(feed, (entry) => entry.match === match && entry.version > seen.version);
    seen = await send({ type: "Observe" }, { seat: 0 });
  }
}
console.log(JSON.stringify({ match, receipt: seen.head, result: seen.result }));
await redis.close();
