/** A match in play, for a seat, for several seats that share this device, or for a spectator. */

import { explained, Line } from "../api.js";
import { badge, fill, html } from "../dom.js";
import { keepReceipt, kept, mySeats } from "../seats.js";
import { Stage, tableFor } from "../stage.js";
import { titled } from "../text.js";

const MAX_TOLD = 200;

/** @param {HTMLElement} page @param {string} match @param {AbortSignal} leaving */
export function matchPage(page, match, leaving) {
  const seats = mySeats(match);
  /** @type {Sitting | null} */
  let sitting = null;
  /** @param {number | null} seat */
  const sit = (seat) => {
    sitting?.leave();
    sitting = new Sitting(page, match, seat, seats.length > 1 ? handOver : null);
  };
  /** Clears the last seat's table from a shared device, and waits for the next player.
   * @param {number} seat @param {string[]} names */
  function handOver(seat, names) {
    sitting?.leave();
    const go = html("button", { class: "primary", onclick: () => sit(seat) }, "Show my table");
    const title = html("h1", {}, "Hand the device to ", badge(seat, names));
    fill(
      page,
      html(
        "section",
        { class: "panel curtain" },
        title,
        html("p", {}, "Everyone else, look away."),
        go,
      ),
    );
    go.focus();
  }
  leaving.addEventListener("abort", () => sitting?.leave());
  // A shared device starts as a spectator, since we cannot know who reloaded the page.
  sit(seats.length === 1 ? seats[0] : null);
}

class Sitting {
  /**
   * @param {HTMLElement} page @param {string} match @param {number | null} seat
   * @param {((seat: number, names: string[]) => void) | null} handOver
   */
  constructor(page, match, seat, handOver) {
    this.page = page;
    this.match = match;
    this.seat = seat;
    this.handOver = handOver;
    this.banner = html("div", { class: "banner", role: "status" });
    this.notice = html("p", { class: "notice", role: "alert" });
    this.story = html("ol", {
      class: "story",
      "aria-live": "polite",
      tabindex: 0,
      "aria-label": "What happened",
    });
    this.roster = html("ul", { class: "roster" });
    /** @type {Stage | null} */
    this.stage = null;
    /** @type {Update | null} */
    this.last = null;
    this.skew = 0;
    this.drawing = Promise.resolve();
    fill(page, this.banner, this.notice);
    this.line = new Line(match, seat === null ? null : kept(match).seats[seat].token, {
      update: (update) => (this.drawing = this.drawing.then(() => this.update(update))),
      reply: (reply) => reply.ok || this.refused(reply.error),
      trouble: (text) => fill(this.notice, text),
    });
    this.ticker = setInterval(() => this.drawRoster(), 500);
  }

  leave() {
    this.line.close();
    clearInterval(this.ticker);
  }

  /** @param {Json} command */
  send(command) {
    if (this.last) this.show(this.last, false);
    this.line.send(command);
  }

  /** @param {Refusal} error */
  refused(error) {
    if (this.last) this.show(this.last, true);
    fill(this.notice, explained(error));
  }

  /** @param {Update} update */
  async update(update) {
    const { state, names } = update;
    const module = await tableFor(update.game);
    if (this.line.closed) return;
    if (mySeats(this.match).length) keepReceipt(this.match, state.version, state.head);
    const next = mySeats(this.match).find((seat) => state.waiting.includes(seat));
    if (this.handOver && next !== undefined && !state.legal.length)
      return this.handOver(next, names);
    this.stage ??= this.layOut(module, update.game);
    this.last = update;
    this.skew = update.now - Date.now();
    for (const line of this.story.children) line.classList.remove("fresh");
    this.story.append(
      ...update.told.slice(-MAX_TOLD).map((text) => html("li", { class: "fresh" }, text)),
    );
    while (this.story.children.length > MAX_TOLD) this.story.firstChild?.remove();
    fill(this.notice);
    this.show(update, true);
    this.story.scrollTop = this.story.scrollHeight;
  }

  /** @param {Update} update @param {boolean} live False while our move is on its way. */
  show(update, live) {
    const { state, names, labels } = update;
    const legal = live ? state.legal : [];
    Object.assign(this.page.dataset, {
      version: state.version,
      status: state.status,
      asked: legal.length > 0,
    });
    this.banner.classList.toggle("asked", state.legal.length > 0);
    fill(this.banner, this.headline(update));
    this.drawRoster();
    if (state.view) this.stage?.show({ ...state, legal, names, seat: this.seat }, labels);
  }

  /** @param {TableModule} module @param {string} game */
  layOut(module, game) {
    const stage = new Stage(module, (command) => this.send(command));
    const resign = () => confirm("Resign this match?") && this.send({ type: "Resign" });
    const primer = html(
      "ul",
      {},
      module.primer.map((sentence) => html("li", {}, sentence)),
    );
    const side = html(
      "aside",
      {},
      html("section", { class: "panel" }, html("h2", {}, titled(game)), this.roster, stage.help),
      html("section", { class: "panel" }, html("h2", {}, "What happened"), this.story),
      html(
        "details",
        { class: "panel primer", open: true },
        html("summary", {}, "How to play"),
        primer,
      ),
      this.seat !== null && html("button", { class: "resign", onclick: resign }, "Resign"),
    );
    const asking = html("div", { class: "asking" }, this.banner, stage.actions, this.notice);
    fill(this.page, html("div", { class: "play" }, html("div", {}, asking, stage.board), side));
    return stage;
  }

  /** @param {Update} update @returns {Child} */
  headline({ state, names }) {
    const { result } = state;
    const badges = (/** @type {number[]} */ seats) =>
      seats.map((seat) => [badge(seat, names), " "]);
    if (result) {
      const first = names.flatMap((_, seat) => (result.ranks?.[seat] === 1 ? [seat] : []));
      const verb = first.length > 1 ? "draw" : first.length ? "wins" : "No result";
      const review = html("a", { href: `#/replay/${this.match}` }, "Replay, audit and download");
      return [
        html("strong", {}, badges(first), verb),
        ` (${result.reason.replaceAll("_", " ")}). `,
        review,
      ];
    }
    if (state.status === "open") return ["Waiting for every seat to be taken.", this.invitations()];
    if (state.legal.length) return [html("strong", {}, "Your move. "), state.prompt];
    if (!state.waiting.length) return "A timed effect is resolving…";
    return ["Waiting for ", badges(state.waiting)];
  }

  invitations() {
    return Object.entries(kept(this.match).invitations).map(([seat, invitation]) => {
      const value = new URL(`#/join/${this.match}/${invitation}`, location.href).href;
      const link = html("input", { readonly: true, value, onfocus: () => link.select() });
      return html(
        "label",
        { class: "invitation" },
        `Send this link to whoever takes seat ${seat}. It works once.`,
        link,
      );
    });
  }

  drawRoster() {
    if (!this.last) return;
    const { state, names } = this.last;
    const rows = names.map((_, seat) => {
      const due = state.deadlines[seat];
      const left =
        due === null ? null : Math.max(0, Math.ceil((due - Date.now() - this.skew) / 1000));
      return html(
        "li",
        {},
        badge(seat, names),
        seat === this.seat && html("span", { class: "quiet" }, "you"),
        state.waiting.includes(seat) && html("span", { class: "tag" }, "to move"),
        left !== null &&
          html(
            "span",
            { class: "clock" },
            `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")}`,
          ),
      );
    });
    fill(this.roster, rows);
  }
}
