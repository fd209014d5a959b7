/** Signing in and out. Each hands the browser from one person to the next, in every tab. */

import { call, isRefusal, randomHex, site } from "../api.js";
import { beginSitting, joinSitting, read, write } from "../storage.js";
import { forPlayers } from "../text.js";
import { holder, isBan, isGuest, noteRefusal, player } from "./identity.js";
import { openLocker, packLocker, pruneLockers } from "./locker.js";

/** @typedef {{player: string, token: string, key: string}} SignedIn */

/** The owner of the matches that were played here without a name. No player has this id. */
const NOBODY = "";

/** Has the gateway check a token. It keeps a guest's in a cookie.
 * @param {string} token @returns {Promise<SignedIn>} */
function vouch(token) {
  return call("browser/sign-in", {}, token);
}

/** The guests who have been at this browser, and have not signed out.
 * @returns {Promise<{player: string, token: string}[]>} */
export async function heldGuests() {
  return (await call("browser/guests")).guests;
}

/** @param {SignedIn} signedIn */
function remember({ player: id, token, key }) {
  write("id", id);
  write("player", token);
  write("key", key);
}

/**
 * Runs before the first page. It renews a guest's token and cookie. If the browser has deleted its
 * storage, it brings back the guest that the cookies hold; among several, the visitor must choose.
 */
export async function resume() {
  joinSitting();
  const asking = call("browser/site").catch(() => null);
  const isBlank = !holder() && !read("sitting");
  const held = isBlank ? await heldGuests().catch(() => []) : [];
  const token = holder()?.token ?? (held.length === 1 ? held[0].token : null);
  if (token) await vouch(token).then(remember, (error) => noteRefusal(error, token));
  await openLocker(holder()?.id ?? NOBODY, read("key"));
  if ((await asking)?.require_sign_in)
    Object.assign(site, { requiresSignIn: true, pass: () => player()?.token ?? null });
}

/** Nothing changes unless the gateway takes the token. @param {string} token */
export async function signIn(token) {
  const next = await vouch(token).catch((error) => {
    if (!isRefusal(error, "unauthorized")) throw error;
    throw new Error(
      `This sign-in link does not work, so ask for a new one. ${forPlayers(error.message)}`,
    );
  });
  if (next.player === holder()?.id) return remember(next);
  await secureGuest();
  await handOver(next);
}

/** A visitor who chooses a name keeps the matches that they played without one.
 * @param {string} name */
export async function becomeGuest(name) {
  const next = await vouch((await call("guests", { name })).token);
  if (holder()) await handOver(next);
  else remember(next);
}

export async function signOut() {
  if (isGuest(holder()?.id))
    await call("browser/sign-out", {}, holder()?.token).catch(unlessLapsed);
  await handOver(null);
}

/** Makes sure that a guest who gives way to another player is in a cookie. */
async function secureGuest() {
  const guest = holder();
  if (!guest || !isGuest(guest.id) || !(await vouch(guest.token).catch(unlessLapsed))) return;
  if (!(await heldGuests()).some((held) => held.player === guest.id))
    throw new Error(
      "This browser keeps no cookies, so signing in would lose your guest. " +
        "Sign out in Profile, keep the link that it gives you, and open the sign-in link again.",
    );
}

/** @param {unknown} error */
function unlessLapsed(error) {
  if (!isRefusal(error, "unauthorized") && !isBan(error)) throw error;
}

/** @param {SignedIn | null} next */
async function handOver(next) {
  const owner = holder()?.id ?? NOBODY;
  const locker = await packLocker(owner, read("key"));
  pruneLockers();
  beginSitting(randomHex(), { [`locker:${owner}`]: locker, player: next?.token, key: next?.key });
  await startAfresh(next ? "" : "me");
}

/** Loads the app again, which ends the sockets and requests of the last person's page.
 * @param {string} route @returns {Promise<never>} */
export function startAfresh(route) {
  document.querySelector("main")?.replaceChildren();
  history.replaceState(null, "", `#/${route}`);
  location.reload();
  return new Promise(() => {});
}
