/** Who is signed in on this device, and what players are called. */

import { call, isRefusal, Refused } from "../api.js";
import { nameplate } from "../dom.js";
import { read } from "../storage.js";

const GUEST_PREFIX = "turnlog-guest:";
const NAMES_AT_ONCE = 50;
const LONGEST_ID = 64;
const EXPIRED = "Your sign-in has expired. Sign in again, or sign out to put your matches away.";

/** The token that the gateway has refused since the page was loaded, and what to tell its holder.
 * @type {{token: string, why: string} | null} */
let lapsed = null;

/** Who signed in last and has not signed out, even if their token has since expired.
 * @returns {{token: string, id: string} | null} */
export function holder() {
  const token = read("player");
  const subject = token && claimsOf(token).sub;
  // A provider's `sub` may be too long for an id. The gateway has then told us the id.
  const id = subject && [...subject].length > LONGEST_ID ? (read("id") ?? subject) : subject;
  return token && id ? { token, id } : null;
}

/** The player's token, and the id that it vouches for. */
export function player() {
  const held = holder();
  return held?.token === lapsed?.token ? null : held;
}

export function whyLapsed() {
  return lapsed?.why;
}

/** Stops using a player's token if this error says that the gateway no longer takes it.
 * @param {unknown} error @param {string | null | undefined} token */
export function noteRefusal(error, token) {
  if (!token || !(error instanceof Refused)) return;
  if (isRefusal(error, "unauthorized") && /player token|no guests/.test(error.message))
    lapsed = { token, why: EXPIRED };
  if (isBan(error)) lapsed = { token, why: error.message.replace("This player is", "You are") };
}

/** @param {unknown} error */
export function isBan(error) {
  return isRefusal(error, "forbidden") && `${error}`.includes("This player is banned");
}

/** @param {string | null | undefined} id */
export function isGuest(id) {
  return id?.startsWith(GUEST_PREFIX) ?? false;
}

/** A name as the gateway's sentences have it. One that could pass for a guest's is put in quotes.
 * @param {string} id @param {string} name */
export function inSentences(id, name) {
  if (isGuest(id)) return `${name} (guest)`;
  return /[\p{Ps}\p{Pe}]|^guest$/iu.test(name.normalize("NFKC")) ? `“${name}”` : name;
}

/** A player's name where they have no seat. @param {string} id @param {string | null} [name] */
export function playerName(id, name) {
  return isGuest(id) ? nameplate(name ?? id, true) : nameplate(inSentences(id, name ?? id), false);
}

/** Calls the gateway with the player's token, if there is one.
 * @param {string} path @param {Json} [body] */
export async function callAsAnyone(path, body) {
  const token = player()?.token;
  try {
    return await call(path, body, token);
  } catch (error) {
    noteRefusal(error, token);
    throw error;
  }
}

/** @param {string} path @param {Json} [body] */
export async function callAsPlayer(path, body) {
  if (!player()) throw new Error("Choose a name in Profile first.");
  return callAsAnyone(path, body);
}

/** @returns {Promise<OwnView>} */
export async function ownView() {
  return (await callAsPlayer("me")).view;
}

/** Sends a command of the player's own. @param {Json} command @returns {Promise<OwnView>} */
export async function instruct(command) {
  const { ok, error, view } = await callAsPlayer("me/commands", { command });
  if (!ok) throw new Refused(error);
  return view;
}

/** The names of those among these players who have one. If none can be had, ids will do.
 * @param {(string | null)[]} players @returns {Promise<Map<string, string>>} */
export async function namesOf(players) {
  const ids = [...new Set(players.filter((id) => id !== null))];
  const names = [];
  while (ids.length) {
    const query = new URLSearchParams(ids.splice(0, NAMES_AT_ONCE).map((id) => ["player", id]));
    names.push(...Object.entries((await call(`names?${query}`).catch(() => null))?.names ?? {}));
  }
  return new Map(names);
}

/** A JSON Web Token's claims. Only the gateway can tell if they are true.
 * @param {string} token @returns {{sub?: string, aud?: string | string[]}} */
export function claimsOf(token) {
  try {
    const claims = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(claims, (each) => each.charCodeAt(0));
    return JSON.parse(new TextDecoder().decode(bytes)) ?? {};
  } catch {
    return {};
  }
}
