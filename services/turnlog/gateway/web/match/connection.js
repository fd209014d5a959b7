/** A socket that comes back by itself, resumes from its version and resends an unanswered move. */

import { openSocket, randomHex } from "../api.js";

const REFUSED = 1008;
/** A socket that leaves a move unanswered for this long is taken for dead. */
const PATIENCE_MS = 12_000;

export class Connection {
  /**
   * @param {string} match @param {number | null} seat @param {string | null} token
   * @param {{update(update: Update): void, reply(reply: Json): void, trouble(text: string): void}} to
   */
  constructor(match, seat, token, to) {
    this.match = match;
    this.token = token;
    this.to = to;
    this.version = 0;
    this.delay = 250;
    this.closed = false;
    this.watchdog = 0;
    this.outbox = `turnlog:move:${match}:${seat}`;
    this.socket = this.connect();
  }

  /** The unanswered move. It outlives a reload, and its id keeps it from counting twice. */
  get pending() {
    return sessionStorage.getItem(this.outbox);
  }

  connect() {
    const socket = openSocket();
    socket.onopen = () => {
      const { match, token, version } = this;
      socket.send(JSON.stringify({ type: "follow", match, token, since: version }));
      this.sendPending();
    };
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = (event) => event.code === REFUSED || this.reconnect();
    return socket;
  }

  hangUp() {
    clearTimeout(this.watchdog);
    Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  reconnect() {
    this.hangUp();
    this.to.trouble("The connection was lost. Reconnecting…");
    this.backOff(() => {
      this.socket = this.connect();
    });
  }

  /** Tries again after a growing, partly random wait. @param {() => void} retry */
  backOff(retry) {
    setTimeout(() => this.closed || retry(), this.delay * (0.5 + Math.random()));
    this.delay = Math.min(5000, this.delay * 2);
  }

  sendPending() {
    if (!this.pending || this.socket.readyState !== WebSocket.OPEN) return;
    this.socket.send(this.pending);
    clearTimeout(this.watchdog);
    this.watchdog = setTimeout(() => this.reconnect(), PATIENCE_MS);
  }

  /** @param {Json} message */
  receive(message) {
    if (message.type === "update") {
      this.version = message.state.version;
      this.delay = 250;
      this.to.update(message);
    } else if (["overloaded", "rate_limited"].includes(message.reply?.error?.code)) {
      this.to.trouble("The service is busy. Your move will be sent again…");
      this.backOff(() => this.sendPending());
    } else if (message.type !== "reply") {
      this.to.trouble(message.error.message);
    } else if (message.reply.id === JSON.parse(this.pending ?? "{}").id) {
      clearTimeout(this.watchdog);
      sessionStorage.removeItem(this.outbox);
      this.to.reply(message.reply);
    }
  }

  /** @param {Json} command @param {number | null} expect The version that the player saw. */
  send(command, expect) {
    const move = { type: "move", id: randomHex(), command, expect };
    sessionStorage.setItem(this.outbox, JSON.stringify(move));
    this.sendPending();
  }

  close() {
    this.closed = true;
    this.hangUp();
  }
}
