/** The app's client of the gateway. Tokens travel in headers, bodies and frames, never in a URL. */

import { Gateway, Refused } from "./client/turnlog.js";

export { Refused, randomHex } from "./client/turnlog.js";

/** `pass` gives the token for whatever a stranger could otherwise do without one. */
export const site = { requiresSignIn: false, pass: () => /** @type {string | null} */ (null) };

class OwnGateway extends Gateway {
  /** @type {Gateway["request"]} */
  request(path, options) {
    return super.request(path, { ...options, token: options?.token ?? site.pass() });
  }

  /** @type {Gateway["follow"]} */
  follow(match, options) {
    return super.follow(match, { ...options, token: options.token ?? site.pass });
  }
}

export const gateway = new OwnGateway(new URL(".", import.meta.url));
export const call = gateway.call.bind(gateway);

/** @param {unknown} error @param {string[]} codes */
export function isRefusal(error, ...codes) {
  return error instanceof Refused && codes.includes(error.code);
}

/** A path with a query string, in which empty values are left out.
 * @param {string} path @param {Record<string, string | null | undefined>} values */
export function filtered(path, values) {
  const given = Object.entries(values).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `${path}?${new URLSearchParams(given)}`;
}

/** What `/api/games` says of one game. @param {string} name @returns {Promise<GameInfo>} */
export async function gameNamed(name) {
  const game = (await call("games")).games.find((/** @type {Json} */ each) => each.name === name);
  if (!game) throw new Error(`This site has no game called ${name}.`);
  return game;
}

/** @param {Uint8Array} bytes */
export function hex(bytes) {
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} text */
export function unhex(text) {
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}
