/** Calls to the gateway. Tokens travel in headers, bodies and socket messages, never in a URL. */

/** The gateway's answer when it says no. */
export class Refused extends Error {
  /** @param {Refusal} refusal */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** @param {unknown} error @param {string[]} codes */
export function isRefusal(error, ...codes) {
  return error instanceof Refused && codes.includes(error.code);
}

/** @param {string} path @param {RequestInit & {token?: string | null}} [options] */
export async function request(path, { token, ...options } = {}) {
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(`api/${path}`, { ...options, headers }).catch(() => null);
  if (response?.ok) return response;
  const unreachable = { code: "unavailable", message: "The site cannot be reached. Try again." };
  throw new Refused((await response?.json().catch(() => null))?.error ?? unreachable);
}

/** Posts the body if there is one, and otherwise gets.
 * @param {string} path @param {Json} [body] @param {string | null} [token] @returns {Promise<Json>} */
export async function call(path, body, token) {
  const headers = { "Content-Type": "application/json" };
  const options = body && { method: "POST", headers, body: JSON.stringify(body) };
  return (await request(path, { ...options, token })).json();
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

export function openSocket() {
  const url = new URL("api/socket", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  return new WebSocket(url);
}

/** @param {Uint8Array} bytes */
export function hex(bytes) {
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} text */
export function unhex(text) {
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

export function randomHex() {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}
