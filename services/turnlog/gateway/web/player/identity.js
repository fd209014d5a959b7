/** Who is signed in on this device, and what players are called. */

import { call, isRefusal, Refused } from "../api.js";

const KEY = "turnlog:player";
const GUEST_PREFIX = "turnlog-guest:";
const NAMES_AT_ONCE = 50;

/** The player's token, and the id that it vouches for. @returns {{token: string, id: string} | null} */
export function player() {
  const token = localStorage.getItem(KEY);
  const id = token && subjectOf(token);
  return token && id ? { token, id } : null;
}

/** @param {string} token */
export function rememberPlayer(token) {
  if (!subjectOf(token)) throw new Error("This sign-in link is damaged. Ask for a new one.");
  localStorage.setItem(KEY, token);
}

export function forgetPlayer() {
  localStorage.removeItem(KEY);
}

export function isGuest() {
  return player()?.id.startsWith(GUEST_PREFIX) ?? false;
}

/** Calls the gateway as the player. A token that it no longer takes is dropped.
 * @param {string} path @param {Json} [body] */
export async function callAsPlayer(path, body) {
  const token = player()?.token;
  if (!token) throw new Error("Choose a name in Profile first.");
  try {
    return await call(path, body, token);
  } catch (error) {
    if (isRefusal(error, "unauthorized")) forgetPlayer();
    throw error;
  }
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

/** A JSON Web Token's `sub`. Only the gateway can tell if it is true. @param {string} token */
function subjectOf(token) {
  try {
    const claims = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(claims, (each) => each.charCodeAt(0));
    return /** @type {string | undefined} */ (JSON.parse(new TextDecoder().decode(bytes)).sub);
  } catch {
    return undefined;
  }
}
