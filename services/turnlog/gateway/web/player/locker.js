/**
 * Where a person's matches wait while someone else has the browser. They are encrypted with a key
 * that the gateway gives only to that player, and that is deleted here when they leave.
 */

import { hex, unhex } from "../api.js";
import { keysFrom, read, remove, stored, write } from "../storage.js";

/** As long as a seat token lasts. */
const KEPT_MS = 90 * 24 * 3600 * 1000;

/** @typedef {{at: number, nonce: string | null, contents: string}} Locker */

/** @param {string} key @returns {Locker} */
function lockerAt(key) {
  return stored(key, { at: 0, nonce: null, contents: "" });
}

/**
 * The text of a locker that holds every match, if there are any. A visitor with no name has no key,
 * and browsers encrypt only for secure origins. In those cases the matches are only out of sight.
 * @param {string} owner @param {string | null} key
 */
export async function packLocker(owner, key) {
  const inUse = keysFrom("match:").map((each) => [each, read(each)]);
  const records = { ...(await contentsOf(owner, key)), ...Object.fromEntries(inUse) };
  if (!Object.keys(records).length) return;
  const packed = piped(JSON.stringify(records), new CompressionStream("gzip"));
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const cipher = key && crypto.subtle && (await cipherKey(key));
  const bytes = cipher
    ? await crypto.subtle.encrypt({ name: "AES-GCM", iv }, cipher, await packed.arrayBuffer())
    : await packed.arrayBuffer();
  const contents = btoa(
    Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""),
  );
  return JSON.stringify({ at: Date.now(), nonce: cipher ? hex(iv) : null, contents });
}

export function pruneLockers() {
  for (const key of keysFrom("locker:")) if (lockerAt(key).at < Date.now() - KEPT_MS) remove(key);
}

/** Brings a person's matches back. If they do not all fit, the locker keeps its copy.
 * @param {string} owner @param {string | null} key */
export async function openLocker(owner, key) {
  const records = Object.entries(await contentsOf(owner, key));
  const fitted = records.map(([name, text]) => read(name) !== null || write(name, text));
  if (records.length && fitted.every(Boolean)) remove(`locker:${owner}`);
}

/** @param {string} owner @param {string | null} key @returns {Promise<Record<string, string>>} */
async function contentsOf(owner, key) {
  const { nonce, contents } = lockerAt(`locker:${owner}`);
  if (!contents) return {};
  try {
    const bytes = Uint8Array.from(atob(contents), (each) => each.charCodeAt(0));
    const how = nonce && { name: "AES-GCM", iv: unhex(nonce) };
    const packed = how
      ? await crypto.subtle.decrypt(how, await cipherKey(key ?? ""), bytes)
      : bytes;
    return await piped(packed, new DecompressionStream("gzip")).json();
  } catch {
    // The site has a new signing key, so the tokens inside are worthless too.
    return {};
  }
}

/** @param {string} key */
function cipherKey(key) {
  return crypto.subtle.importKey("raw", unhex(key), "AES-GCM", false, ["encrypt", "decrypt"]);
}

/** @param {BlobPart} data @param {CompressionStream} through */
function piped(data, through) {
  return new Response(new Blob([data]).stream().pipeThrough(through));
}
