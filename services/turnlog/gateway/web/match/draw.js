/** A draw by agreement: the button that offers one, and the question put to the other seats. */

import { badge, fill, html } from "../dom.js";
import { confirmed } from "../widgets.js";

export class Draw {
  /** @param {number | null} seat @param {(command: Json, expect: number) => void} send */
  constructor(seat, send) {
    this.seat = seat;
    this.send = send;
    /** @type {Update["state"] | null} */
    this.state = null;
    this.button = html("button", { hidden: true, onclick: () => this.toggle() });
    this.words = html("span", { role: "status" });
    this.question = html(
      "div",
      { class: "draw-offer panel", hidden: true },
      this.words,
      html("button", { onclick: () => this.agree("AcceptDraw", "Accept the draw?") }, "Accept"),
      html("button", { onclick: () => this.decline() }, "Decline"),
    );
  }

  get hasAgreed() {
    return this.state?.draw?.includes(this.seat ?? -1) ?? false;
  }

  /** @param {Update} update */
  show({ state, names }) {
    this.state = state;
    const { draw, seats, view, result, paused } = state;
    const isPlaying = this.seat !== null && view && !result && !paused;
    const isAsked = Boolean(isPlaying && draw && !this.hasAgreed);
    const hasPartner = seats.filter(({ bot }) => !bot).length > 1;
    this.button.hidden = !(isPlaying && hasPartner) || isAsked;
    const label = this.hasAgreed ? "Take back the draw" : "Offer a draw";
    if (this.button.textContent !== label) fill(this.button, label);
    if (isAsked !== this.question.hidden) return;
    this.question.hidden = !isAsked;
    fill(this.words, isAsked && draw && [badge(draw[0], names), " offers a draw."]);
  }

  toggle() {
    if (this.hasAgreed) this.decline();
    else this.agree("OfferDraw", "Offer a draw?");
  }

  /** @param {string} type @param {string} question */
  async agree(type, question) {
    const version = this.state?.version ?? 0;
    if (await confirmed(question, "Agree to a draw")) this.send({ type }, version);
  }

  decline() {
    this.send({ type: "DeclineDraw" }, this.state?.version ?? 0);
  }
}
