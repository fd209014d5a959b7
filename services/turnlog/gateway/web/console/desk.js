/** The support token, and the two routes that the console calls with it. */

import { call, gateway, isRefusal, Refused, randomHex } from "../api.js";
import { claimsOf } from "../player/identity.js";

/** It is kept for this tab alone, so closing the tab signs out. */
const KEY = "turnlog:support";

/** The id of each command whose outcome never came, by its envelope. @type {Map<string, string>} */
const unsettled = new Map();

/** The name under which actions are logged, if someone is signed in. @returns {string | undefined} */
export function actor() {
  return claimsOf(sessionStorage.getItem(KEY) ?? "").sub;
}

/** A back end's token would work too, but can play as any seat, so it stays out of browsers.
 * @param {string} token */
export async function signIn(token) {
  if (![claimsOf(token).aud].flat().includes("turnlog:support"))
    throw new Error("This is not a support token. `turnlog token NAME --support` makes one.");
  await call("backend/queries", { query: { type: "ListGames" } }, token);
  sessionStorage.setItem(KEY, token);
}

export function signOut() {
  sessionStorage.removeItem(KEY);
}

/** @param {string} type @param {Json} [fields] @returns {Promise<Json>} */
export async function ask(type, fields) {
  return (await accepted((token) => call("backend/queries", { query: { type, ...fields } }, token)))
    .data;
}

/** @typedef {{match: string} | {player: string} | {tournament: string}} Address */

/** A match or a tournament, as a spectator sees it now. @param {Address} address */
export function observe(address) {
  const envelope = { id: randomHex(), ...address, command: { type: "Observe" } };
  return accepted((token) => call("backend/commands", envelope, token));
}

/** If no answer comes, the same command keeps its id, so asking again cannot apply it twice.
 * @param {Address} to @param {string} type @param {Json} fields */
export async function send(to, type, fields) {
  const envelope = { ...to, command: { type, ...fields } };
  const key = JSON.stringify(envelope);
  const id = unsettled.get(key) ?? randomHex();
  unsettled.set(key, id);
  await accepted(async (token) => {
    const reply = await gateway.send("backend/commands", { ...envelope, id }, token);
    unsettled.delete(key);
    return reply;
  });
}

/** Throws any refusal, and signs out if the token is no longer good.
 * @param {(token: string | null) => Promise<Json>} request @returns {Promise<Json>} */
async function accepted(request) {
  const reply = await request(sessionStorage.getItem(KEY)).catch((error) => {
    if (isRefusal(error, "unauthorized")) signOut();
    throw error;
  });
  if (!reply.ok) throw new Refused(reply.error);
  return reply;
}
