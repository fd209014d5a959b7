/** A match in play, for a seat, for several seats that share this device, or for a spectator. */

import { call, isRefusal } from "../api.js";
import { badge, fill, html } from "../dom.js";
import { player } from "../player/identity.js";
import { join, mySeats } from "../seats.js";
import { titled } from "../text.js";
import { entitle, noticeBoard } from "../widgets.js";
import { headline } from "./headline.js";
import { Sitting } from "./sitting.js";

/** @param {HTMLElement} page @param {string} match @param {AbortSignal} leaving */
export async function matchPage(page, match, leaving) {
  if (!mySeats(match).length && (await reclaim(match)) === "open")
    return location.replace(`#/join/${match}`);
  if (leaving.aborted) return;
  const room = new Room(page, match);
  leaving.addEventListener("abort", () => room.leave());
}

/**
 * Gets the token for a signed-in player's seat, such as one that they took on another device.
 * While the match is open they may still have a deck to bring, so it only says so.
 * @param {string} match
 */
async function reclaim(match) {
  const id = player()?.id;
  if (!id) return;
  try {
    const { seats, status } = await call(`matches/${match}`);
    if (!seats.some((/** @type {Json} */ seat) => seat.player === id)) return;
    if (status === "open") return status;
  } catch (error) {
    // A private match tells nothing until its seat is taken.
    if (!isRefusal(error, "forbidden")) throw error;
  }
  await join(match, null);
}

/** Decides whose sitting is on the screen. With several, a curtain comes between them. */
class Room {
  /** @param {HTMLElement} page @param {string} match */
  constructor(page, match) {
    this.page = page;
    this.match = match;
    this.notice = noticeBoard();
    /** @type {Sitting | null} */
    this.seated = null;
    /** Whom the curtain names. @type {Sitting | null} */
    this.called = null;
    const seats = mySeats(match);
    this.sittings = (seats.length ? seats : [null]).map((seat) => new Sitting(this, seat));
    fill(page, html("p", { class: "quiet" }, "Opening the match…"), this.notice);
  }

  leave() {
    for (const sitting of this.sittings) sitting.leave();
  }

  changed() {
    const { sittings, seated } = this;
    const [first] = sittings;
    const update = first.newest;
    // Each seat has its own socket, so wait until they agree on where the match stands.
    if (!update || sittings.some((each) => each.newest?.state.version !== update.state.version))
      return;
    const { state } = update;
    const asked = state.paused ? [] : sittings.filter((each) => each.newest?.state.legal.length);
    entitle(asked.length > 0 && "● Your move", titled(update.game));
    if (seated) {
      if (seated.isSettled && asked.length && !asked.includes(seated)) this.call(asked[0], update);
    } else if (sittings.length === 1 || state.result) this.seat(first);
    else if (!this.called || !asked.includes(this.called)) this.call(asked[0], update);
  }

  /** @param {Sitting} sitting */
  seat(sitting) {
    this.seated = sitting;
    this.called = null;
    sitting.sit();
    sitting.stage?.board.focus({ preventScroll: true });
  }

  /** Hides every table. A shared device starts so, since we cannot know who loaded the page.
   * @param {Sitting | undefined} next @param {Update} update */
  call(next, update) {
    this.seated?.rise();
    this.seated = null;
    this.called = next ?? null;
    this.page.dataset.asked = "false";
    const words = next
      ? [
          html("h1", { tabindex: -1 }, "Hand the device to ", badge(next.seat ?? 0, update.names)),
          html("p", {}, "Everyone else, look away."),
          html("button", { class: "primary", onclick: () => this.seat(next) }, "Show my table"),
        ]
      : html("div", {}, headline(this.match, update, this.notice));
    fill(this.page, html("section", { class: "panel curtain" }, words, this.notice));
    // Not the button, or the Enter that ended a turn could lift the curtain when pressed twice.
    this.page.querySelector("h1")?.focus();
  }
}
