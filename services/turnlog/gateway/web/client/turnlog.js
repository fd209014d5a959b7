/** A client for turnlog's gateway, for browsers and Node. types.d.ts describes its interface. */

/** @import * as T from "./types.js" */

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 5000;
/** A socket that has been quiet for this long is sent a ping. */
const QUIET_MS = 15_000;
/** How long an answer may take. The gateway itself waits ten seconds for the queue. */
const PATIENCE_MS = 12_000;
const TRIES_BY_HTTP = 7;
const BODY_LIMIT = 64 * 1024;
const CLOSE_CODE_OF_A_REFUSAL = 1008;

const PASSING = ["unavailable", "overloaded", "rate_limited"];
const UNREACHABLE = { code: "unavailable", message: "The site cannot be reached. Try again." };
const LOST = { code: "unavailable", message: "The connection was lost." };
const CLOSED = { code: "closed", message: "The socket was closed before the move was answered." };
const TOO_LARGE = { code: "too_large", message: `The limit on a move is ${BODY_LIMIT} bytes.` };

/** @implements {T.Refused} */
export class Refused extends Error {
  /** @param {T.Refusal} refusal */
  constructor({ code, message, rule }, retryAfter = 0) {
    super(message);
    this.code = code;
    this.rule = rule ?? null;
    this.passing = PASSING.includes(code);
    this.retryAfter = retryAfter;
  }
}

/** @implements {T.Gateway} */
export class Gateway {
  #api;
  #WebSocket;

  /** @param {string | URL} url @param {{WebSocket?: new (url: string) => any}} options */
  constructor(url, { WebSocket = globalThis.WebSocket } = {}) {
    if (!/^https?:\/\//i.test(`${url}`))
      throw new TypeError(`The gateway's URL must start with http:// or https://, unlike ${url}`);
    const { origin, pathname } = new URL(url);
    this.#api = `${origin}${pathname.replace(/\/$/, "")}/api/`;
    this.#WebSocket = WebSocket;
  }

  /** @param {string} path @param {T.RequestOptions} options */
  async request(path, { token, ...options } = {}) {
    const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(this.#api + path, { ...options, headers }).catch(unreachable);
    if (response.ok) return response;
    const refusal = (await response.json().catch(() => null))?.error;
    const retryAfter = Number(response.headers.get("Retry-After")) || 0;
    throw new Refused(refusal?.code ? refusal : UNREACHABLE, retryAfter);
  }

  /** @param {string} path @param {object | null} [body] @param {string | null} [token]
   * @param {AbortSignal} [signal] */
  async call(path, body, token, signal) {
    const headers = { "Content-Type": "application/json" };
    const posting = body && { method: "POST", headers, body: JSON.stringify(body) };
    return (await this.request(path, { ...posting, token, signal })).json().catch(unreachable);
  }

  /** @param {string} path @param {{id?: string}} envelope @param {string | null} [token] */
  send(path, envelope, token) {
    return this.#insist(path, { ...envelope, id: envelope.id ?? randomHex() }, token);
  }

  /** @param {string} match @param {T.Joining} joining @returns {Promise<T.Seated>} */
  async join(match, { entropy = randomHex(), attempt = randomHex(), ...joining }) {
    const path = `matches/${encodeURIComponent(match)}/join`;
    return { ...(await this.#insist(path, { ...joining, entropy, attempt })), entropy };
  }

  /** Posts a body that is safe to repeat, until it is answered or the tries run out.
   * @param {string} path @param {object} body @param {string | null} [token] */
  async #insist(path, body, token) {
    for (let failures = 0; ; failures++) {
      try {
        return await this.call(path, body, token, AbortSignal.timeout(PATIENCE_MS));
      } catch (error) {
        if (!(error instanceof Refused && error.passing)) throw error;
        const asked = 1000 * error.retryAfter;
        if (failures + 1 === TRIES_BY_HTTP || asked > LONGEST_WAIT_MS) throw error;
        await new Promise((resolve) => setTimeout(resolve, asked + backOff(failures)));
      }
    }
  }

  /** @param {string} match @param {T.FollowOptions<any>} options @returns {T.Following<any>} */
  follow(match, options) {
    return this.#follow({ ...options, type: "follow", match });
  }

  /** @param {T.Token} token @param {T.Listeners} listeners */
  followMe(token, listeners) {
    return this.#follow({ ...listeners, type: "follow_me", token });
  }

  /** @param {string} tournament @param {T.Listeners & {token?: T.Token}} options */
  followTournament(tournament, options) {
    return this.#follow({ ...options, type: "follow_tournament", tournament });
  }

  /** @param {T.FollowOptions & {type: string, match?: string, tournament?: string}} options */
  #follow(options) {
    const Socket = this.#WebSocket;
    if (!Socket) throw new TypeError("This runtime has no WebSocket: give one to `new Gateway`.");
    return new Following(() => new Socket(`${this.#api.replace("http", "ws")}socket`), options);
  }
}

/** @implements {T.Following} */
class Following {
  /** @type {T.Update | null} */
  update = null;
  closed = false;
  #open;
  #options;
  /** @type {WebSocket | null} */
  #socket = null;
  #failures = 0;
  /** The unanswered moves. Only the first is in flight, so they are made in order.
   * @type {{id: string}[]} */
  #moves;
  /** @type {Map<string, {resolve(reply: T.State): void, reject(error: Refused): void}>} */
  #callers = new Map();
  /** Those who wait for labels or sequels, in the order that they asked.
   * @type {((answer: any) => void)[]} */
  #readers = [];
  /** The first move's reply, while the update that shows the move is still to come.
   * @type {T.State | null} */
  #reply = null;
  /** The timers of the next ping and of the next try. @type {Record<string, any>} */
  #timers = {};

  /** @param {() => WebSocket} open @param {T.FollowOptions & {type: string}} options */
  constructor(open, options) {
    this.#open = open;
    this.#options = options;
    const { outbox } = options;
    this.#moves = [JSON.parse(outbox?.storage.getItem(outbox.key) ?? "[]")].flat();
    this.#connect();
  }

  get pending() {
    return this.#moves.length > 0;
  }

  /** @param {{type: string}} command @param {{expect?: number | null}} options
   * @returns {Promise<T.State>} */
  move(command, options = {}) {
    const seen = command.type === "Resign" ? null : this.update?.state.version;
    const { expect = seen } = options;
    const move = { type: "move", id: randomHex(), command, expect };
    if (new Blob([JSON.stringify(move)]).size > BODY_LIMIT)
      return Promise.reject(new Refused(TOO_LARGE));
    if (this.closed) return Promise.reject(new Refused(CLOSED));
    this.#keep([...this.#moves, move]);
    const outcome = new Promise((resolve, reject) => {
      this.#callers.set(move.id, { resolve, reject });
    });
    outcome.catch(() => {}); // Closing must not crash a caller who did not wait for the reply.
    if (this.#moves.length === 1) this.#sendMove();
    return outcome;
  }

  /** @param {number[]} choices @returns {Promise<string[] | null>} */
  async labels(choices, version = this.update?.state.version) {
    return (await this.#ask({ type: "label", choices }, version))?.labels ?? null;
  }

  /** @type {T.Following["previews"]} */
  async previews(choices, version = this.update?.state.version) {
    return (await this.#ask({ type: "label", choices, previews: true }, version))?.previews ?? null;
  }

  /** @type {T.Following["sequel"]} */
  async sequel(choice, version = this.update?.state.version) {
    return (await this.#ask({ type: "foresee", choice }, version))?.commands ?? null;
  }

  /** @param {object} question @param {number | undefined} version @returns {Promise<any>} */
  async #ask(question, version) {
    const socket = this.#socket;
    if (!socket || socket.readyState !== socket.OPEN || version === undefined) return null;
    socket.send(JSON.stringify({ ...question, version }));
    return new Promise((resolve) => this.#readers.push(resolve));
  }

  close(error = new Refused(CLOSED)) {
    this.closed = true;
    this.#hangUp();
    for (const { reject } of this.#callers.values()) reject(error);
  }

  #connect() {
    const socket = this.#open();
    this.#socket = socket;
    let cause = LOST;
    socket.onopen = () => {
      socket.send(JSON.stringify(this.#greeting()));
      this.#sendMove();
    };
    socket.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      this.#after("ping", QUIET_MS, () => {
        socket.send('{"type":"ping"}');
        this.#after("ping", PATIENCE_MS, () => this.#reconnect(LOST));
      });
      if (frame.type === "update") this.#hearUpdate(frame);
      else if (frame.type === "reply") this.#hearReply(frame.reply);
      else if (["labels", "sequel"].includes(frame.type)) this.#readers.shift()?.(frame);
      else if (frame.type === "presence") this.#options.onPresence?.(frame.connected);
      else if (frame.type === "error") cause = frame.error;
    };
    socket.onerror = () => this.#reconnect(cause);
    socket.onclose = ({ code }) =>
      code === CLOSE_CODE_OF_A_REFUSAL ? this.#giveUp(cause) : this.#reconnect(cause);
    this.#after("ping", PATIENCE_MS, () => this.#reconnect(LOST));
  }

  #greeting() {
    const { onUpdate, onReply, onTrouble, onPresence, outbox, token, ...greeting } = this.#options;
    if (onPresence) Object.assign(greeting, { presence: true });
    if (this.update && greeting.type === "follow") greeting.since = this.update.state.version;
    return { ...greeting, token: typeof token === "function" ? token() : token };
  }

  /** @param {T.Update} update */
  #hearUpdate(update) {
    this.update = update;
    this.#failures = 0;
    this.#settle();
    if (!this.closed) this.#options.onUpdate(update);
  }

  /** @param {T.State} reply */
  #hearReply(reply) {
    // The reply to a move that the gateway could not read has no id.
    if (!this.pending || (reply.id ?? this.#moves[0].id) !== this.#moves[0].id) return;
    if (reply.error && PASSING.includes(reply.error.code)) {
      this.#after("try", backOff(this.#failures++), () => this.#sendMove());
      this.#options.onTrouble?.(new Refused(reply.error));
    } else {
      this.#reply = reply;
      this.#settle();
    }
  }

  #settle() {
    const reply = this.#reply;
    if (!reply || (reply.ok && reply.version > (this.update?.state.version ?? 0))) return;
    const [{ id }, ...rest] = this.#moves;
    this.#reply = null;
    clearTimeout(this.#timers.try);
    this.#keep(rest);
    this.#sendMove();
    this.#callers.get(id)?.resolve(reply);
    this.#callers.delete(id);
    this.#options.onReply?.(reply);
  }

  #sendMove() {
    const socket = this.#socket;
    if (!this.pending || !socket || socket.readyState !== socket.OPEN) return;
    socket.send(JSON.stringify(this.#moves[0]));
    this.#after("try", PATIENCE_MS, () => this.#reconnect(LOST));
  }

  /** @param {{id: string}[]} moves */
  #keep(moves) {
    const { outbox } = this.#options;
    if (moves.length) outbox?.storage.setItem(outbox.key, JSON.stringify(moves));
    else outbox?.storage.removeItem(outbox.key);
    this.#moves = moves;
  }

  /** @param {T.Refusal} cause */
  #reconnect(cause) {
    this.#hangUp();
    this.#after("try", backOff(this.#failures++), () => this.#connect());
    this.#options.onTrouble?.(Object.assign(new Refused(cause), { passing: true }));
  }

  /** @param {T.Refusal} cause */
  #giveUp(cause) {
    const error = Object.assign(new Refused(cause), { passing: false });
    this.close(error);
    (this.#options.onTrouble ?? console.error)(error);
  }

  #hangUp() {
    Object.values(this.#timers).forEach(clearTimeout);
    const deaf = { onopen: null, onmessage: null, onclose: null, onerror() {} };
    if (this.#socket) Object.assign(this.#socket, deaf).close();
    this.#socket = this.#reply = null;
    for (const resolve of this.#readers.splice(0)) resolve(null);
  }

  /** Sets a timer, in place of the last one by that name.
   * @param {"ping" | "try"} name @param {number} ms @param {() => void} action */
  #after(name, ms, action) {
    clearTimeout(this.#timers[name]);
    this.#timers[name] = setTimeout(action, ms);
  }
}

/** A growing wait. It is partly random, so that clients do not all come back at once.
 * @param {number} failures */
function backOff(failures) {
  return Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** failures) * (0.5 + Math.random());
}

/** @param {unknown} cause @returns {never} */
function unreachable(cause) {
  throw Object.assign(new Refused(UNREACHABLE), { cause });
}

export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
