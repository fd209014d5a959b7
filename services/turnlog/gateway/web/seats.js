/** What this browser keeps: its seats' tokens, and the proof that it needs for an audit. */

import { call, randomHex } from "./api.js";

const PREFIX = "turnlog:match:";
const PLAYER = "turnlog:player";
const MAX_RECEIPTS = 50;

/** @param {string} match @returns {Kept} */
export function kept(match) {
  const blank = { commitment: "", seats: {}, invitations: {}, receipts: {} };
  return { ...blank, ...JSON.parse(localStorage.getItem(PREFIX + match) ?? "{}") };
}

/** @param {string} match @param {(kept: Kept) => void} change */
export function keep(match, change) {
  const record = kept(match);
  change(record);
  localStorage.setItem(PREFIX + match, JSON.stringify(record));
}

/** @param {string} match */
export function mySeats(match) {
  return Object.keys(kept(match).seats).map(Number);
}

/** Keeps the log's hash at a version. Each hash covers all before it, so only the latest are kept.
 * @param {string} match @param {number} version @param {string} head */
export function keepReceipt(match, version, head) {
  keep(match, (record) => {
    const receipts = Object.entries({ ...record.receipts, [version]: head });
    record.receipts = Object.fromEntries(receipts.slice(-MAX_RECEIPTS));
  });
}

/** @param {string} token */
export function rememberPlayer(token) {
  localStorage.setItem(PLAYER, token);
}

/**
 * Takes a seat. The commitment is kept before our entropy is sent, which is what makes it binding.
 * @param {string} match @param {string} invitation @param {{brings?: Json, rated?: boolean}} how
 */
export async function join(match, invitation, { brings = {}, rated = true } = {}) {
  const [created] = (await call(`matches/${match}?since=0&until=1`)).events;
  const key = `turnlog:joining:${invitation}`;
  const fresh = { entropy: randomHex(), attempt: randomHex() };
  const secrets = JSON.parse(sessionStorage.getItem(key) ?? JSON.stringify(fresh));
  sessionStorage.setItem(key, JSON.stringify(secrets));
  keep(match, (record) => (record.commitment = created.commitment));
  const player_token = rated ? localStorage.getItem(PLAYER) : null;
  try {
    const body = { invitation, brings, player_token, ...secrets };
    const { seat, token } = await call(`matches/${match}/join`, body);
    keep(match, (record) => (record.seats[seat] = { token, entropy: secrets.entropy }));
  } catch (error) {
    if (`${error}`.includes("player token")) localStorage.removeItem(PLAYER);
    throw error;
  }
}
