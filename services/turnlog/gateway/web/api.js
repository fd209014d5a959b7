/** Calls to the gateway. Tokens travel in bodies and socket messages, never in a URL. */

/** @param {Refusal} error */
export function explained(error) {
  return error.rule ? `${error.message} (rule ${error.rule})` : error.message;
}

/** @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  const response = await fetch(`api/${path}`, options);
  if (!response.ok) throw new Error(explained((await response.json()).error));
  return response;
}

/** @param {string} path @param {Json} [body] @returns {Promise<Json>} */
export async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  const options = body && { method: "POST", headers, body: JSON.stringify(body) };
  return (await request(path, options)).json();
}

/** @param {Uint8Array} bytes */
export function hex(bytes) {
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function randomHex() {
  return hex(crypto.getRandomValues(new Uint8Array(16)));
}

const REFUSED = 1008;

/** A socket that comes back by itself, resumes from its version and resends an unanswered move. */
export class Line {
  /**
   * @param {string} match
   * @param {string | null} token
   * @param {{update(update: Update): void, reply(reply: Json): void, trouble(text: string): void}} to
   */
  constructor(match, token, to) {
    this.match = match;
    this.token = token;
    this.to = to;
    this.version = 0;
    this.delay = 250;
    this.closed = false;
    /** @type {Json} */
    this.pending = null;
    this.socket = this.connect();
  }

  connect() {
    const url = new URL("api/socket", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = new WebSocket(url);
    socket.onopen = () => {
      const { match, token, version } = this;
      socket.send(JSON.stringify({ type: "follow", match, token, since: version }));
      this.sendPending();
    };
    socket.onmessage = (event) => this.closed || this.receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      if (this.closed || event.code === REFUSED) return;
      this.to.trouble("The connection was lost. Reconnecting…");
      this.backOff(() => {
        this.socket = this.connect();
      });
    };
    return socket;
  }

  /** Tries again after a growing, partly random wait. @param {() => void} retry */
  backOff(retry) {
    setTimeout(() => this.closed || retry(), this.delay * (0.5 + Math.random()));
    this.delay = Math.min(5000, this.delay * 2);
  }

  sendPending() {
    const open = this.socket.readyState === WebSocket.OPEN;
    if (this.pending && open) this.socket.send(JSON.stringify(this.pending));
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
    } else if (message.type === "reply") {
      if (message.reply.id === this.pending?.id) this.pending = null;
      this.to.reply(message.reply);
    } else {
      this.to.trouble(explained(message.error));
    }
  }

  /** @param {Json} command */
  send(command) {
    this.pending = { type: "move", id: randomHex(), command, expect: this.version };
    this.sendPending();
  }

  close() {
    this.closed = true;
    this.socket.close();
  }
}
