/** Creating matches and taking seats, and what this browser keeps of them: tokens and proof. */

import { call, gateway, isRefusal, randomHex, site } from "./api.js";
import { callAsAnyone, noteRefusal, player } from "./player/identity.js";
import { amend, keysFrom, pruneMatches, stored } from "./storage.js";

const MAX_RECEIPTS = 50;

/** @returns {Kept} */
function blank() {
  return { commitment: "", seats: {}, invitations: {}, receipts: {}, names: {} };
}

/** @param {string} match */
export function kept(match) {
  return stored(`match:${match}`, blank());
}

/** @param {string} match @param {(kept: Kept) => void} change */
export function keep(match, change) {
  amend(`match:${match}`, blank(), change);
}

/** @param {string} match */
export function mySeats(match) {
  return Object.keys(kept(match).seats).map(Number);
}

/** The token of any one of our seats, which is what opens a private match. @param {string} match */
export function anyToken(match) {
  return Object.values(kept(match).seats).at(0)?.token;
}

/** The matches in which this browser has a seat, or that it created. */
export function keptMatches() {
  return keysFrom("match:")
    .map((key) => key.slice("match:".length))
    .filter((match) => anyToken(match) || kept(match).host);
}

/** Keeps the log's hash at a version. Each hash covers all before it, so only the latest are kept.
 * @param {string} match @param {Update["state"]} state */
export function keepProgress(match, { version, head, result }) {
  keep(match, (record) => {
    if (result) record.ended = true;
    const receipts = Object.entries({ ...record.receipts, [version]: head });
    record.receipts = Object.fromEntries(receipts.slice(-MAX_RECEIPTS));
  });
}

/** A match's MatchCreated event, with its seats and status as they are now. Null if the match is private.
 * @param {string} match */
export async function creationOf(match) {
  try {
    const { events, seats, status } = await call(`matches/${match}?since=0&until=1`);
    return { ...events[0], seats, status };
  } catch (error) {
    if (isRefusal(error, "forbidden")) return null;
    throw error;
  }
}

/** What an invitation is to. Null if there is none, or if it can no longer be used.
 * @param {string} match @param {string | null} invitation @returns {Promise<Invited | null>} */
export async function invitedTo(match, invitation) {
  try {
    return invitation ? await call(`matches/${match}/invitation`, { invitation }) : null;
  } catch (error) {
    if (isRefusal(error, "seat_taken")) return null;
    throw error;
  }
}

/** Where the tab keeps a join's secrets, so that the join can be repeated if its answer is lost.
 * @param {string} match @param {string | null} invitation */
export function joiningKey(match, invitation) {
  return `turnlog:joining:${invitation ?? match}`;
}

/** Whether this browser created a private match and has no seat in it, so that it cannot look in.
 * @param {string} match */
export function isOutsideHost(match) {
  return Boolean(kept(match).plan?.private) && !anyToken(match);
}

/**
 * Takes a seat: the invitation's, or else the one that is this player's. The commitment is kept
 * before our entropy is sent, which is what makes it binding. A private match shows it first
 * only to an invitation.
 * @param {string} match @param {string | null} invitation
 * @param {{brings?: Json, rated?: boolean}} how
 */
export async function join(match, invitation, { brings = {}, rated = true } = {}) {
  const created = (await creationOf(match)) ?? (await invitedTo(match, invitation))?.created;
  const key = joiningKey(match, invitation);
  const fresh = { entropy: randomHex(), attempt: randomHex() };
  const secrets = JSON.parse(sessionStorage.getItem(key) ?? JSON.stringify(fresh));
  sessionStorage.setItem(key, JSON.stringify(secrets));
  if (created) keep(match, (record) => (record.commitment ||= created.commitment));
  const playerToken = rated || site.requiresSignIn ? player()?.token : null;
  try {
    const body = { invitation, brings, player_token: playerToken, ...secrets };
    const { seat, token, commitment, resumed } = await gateway.join(match, body);
    keep(match, (record) => {
      record.seats[seat] = { token, entropy: secrets.entropy, brings, resumed };
      record.late ||= !record.commitment;
      record.commitment ||= commitment;
      record.at = Date.now();
    });
    pruneMatches();
  } catch (error) {
    // An id has one outcome, so the next try, perhaps with another deck, needs a new one.
    if (!isRefusal(error, "unavailable")) sessionStorage.removeItem(key);
    noteRefusal(error, playerToken);
    throw error;
  }
}

/** Replaces a revoked seat token, for a player who has signed in again. Says whether it could.
 * @param {string} match @param {unknown} error Why the token was refused. */
export async function renewSeat(match, error) {
  const player_token = player()?.token;
  if (!player_token || !isRefusal(error, "unauthorized") || !`${error}`.includes("revoked"))
    return false;
  const seated = await gateway.join(match, { player_token }).catch(() => null);
  if (!seated || !kept(match).seats[seated.seat]) return false;
  keep(match, (record) => (record.seats[seated.seat].token = seated.token));
  return true;
}

/** Creates a match, takes the seats that are on this device, and opens it. @param {Plan} plan */
export async function start(plan) {
  const seats = plan.seats.map(({ who, brings }) =>
    who === "here" || who === "friend" ? brings : { ...brings, bot: who },
  );
  const alone = plan.seats.filter(({ who }) => who === "here").length <= 1;
  if (site.requiresSignIn && !alone)
    throw new Error("Here each person plays under their own sign-in, so invite the others.");
  if (plan.private && seats.every((seat) => seat.bot))
    throw new Error("Nobody could watch a private match between bots.");
  const created = await callAsAnyone("matches", { ...plan, seats });
  const { match, invitations, host_token, commitment } = created;
  keep(match, (record) =>
    Object.assign(record, { plan, commitment, host: host_token, at: Date.now() }),
  );
  for (const [seat, { who, name }] of plan.seats.entries()) {
    if (name) keep(match, (record) => (record.names[seat] = name));
    if (who === "friend") keep(match, (record) => (record.invitations[seat] = invitations[seat]));
    if (who === "here") await join(match, invitations[seat], { rated: alone });
  }
  location.hash = `#/${isOutsideHost(match) ? "join" : "match"}/${match}`;
}

/** The smallest match of a game, with this device in the first seat.
 * @param {GameInfo} game @param {"bot" | "friend"} against @param {Json} [brings] @returns {Plan} */
export function quickPlan(game, against, brings = {}) {
  const bot = game.bots.includes("greedy") ? "greedy" : "random";
  const other = { who: against === "bot" ? bot : against, brings: {} };
  const others = Array(game.seats[0] - 1).fill(other);
  return { game: game.name, seats: [{ who: "here", brings }, ...others] };
}
