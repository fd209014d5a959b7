/** A match in play, for a seat, for several seats that share this device, or for a spectator. */

import { call, isRefusal } from "../api.js";
import { badge, fill, html } from "../dom.js";
import { player } from "../player/identity.js";
import { join, mySeats } from "../seats.js";
import { titled } from "../text.js";
import { entitle, noticeBoard } from "../widgets.js";
import { Alerts } from "./alerts.js";
import { headline } from "./headline.js";
import { ViewerScreen } from "./screen.js";

/** @param {HTMLElement} page @param {string} match @param {AbortSignal} leaving */
export async function matchPage(page, match, leaving) {
  if (!mySeats(match).length && (await reclaim(match)) === "open")
    return location.replace(`#/join/${match}`);
  if (leaving.aborted) return;
  const device = new Device(page, match);
  leaving.addEventListener("abort", () => device.leave());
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

/** Decides whose screen this device shows. With several, a curtain comes between them. */
class Device {
  /** @param {HTMLElement} page @param {string} match */
  constructor(page, match) {
    this.page = page;
    this.match = match;
    this.notice = noticeBoard();
    /** @type {ViewerScreen | null} */
    this.visible = null;
    /** Whom the curtain names. @type {ViewerScreen | null} */
    this.upNext = null;
    this.alerts = new Alerts();
    const seats = mySeats(match);
    this.screens = (seats.length ? seats : [null]).map((seat) => new ViewerScreen(this, seat));
    fill(page, html("p", { class: "quiet opening" }, "Opening the match…"), this.notice);
  }

  leave() {
    for (const screen of this.screens) screen.leave();
  }

  /** Whether this seat has done, and another on this device is asked. @param {Update["state"]} state */
  isToBePassed({ legal, waiting, paused }) {
    const isAsked = this.screens.some(({ seat }) => seat !== null && waiting.includes(seat));
    return isAsked && !legal.length && !paused;
  }

  changed() {
    const { screens, visible } = this;
    const [first] = screens;
    const update = first.newest;
    // Each seat has its own socket, so wait until they agree on where the match stands.
    if (!update || screens.some((each) => each.newest?.state.version !== update.state.version))
      return;
    const { state } = update;
    const asked = state.paused ? [] : screens.filter((each) => each.newest?.state.legal.length);
    entitle(asked.length > 0 && "● Your move", titled(update.game));
    this.alerts.turn(asked.length > 0);
    if (visible) {
      if (visible.isSettled && asked.length && !asked.includes(visible))
        this.drawCurtain(asked[0], update);
    } else if (screens.length === 1 || state.result) this.reveal(first);
    else if (!this.upNext || !asked.includes(this.upNext)) this.drawCurtain(asked[0], update);
  }

  /** @param {ViewerScreen} screen */
  reveal(screen) {
    this.visible = screen;
    this.upNext = null;
    screen.reveal();
    screen.stage?.board.focus({ preventScroll: true });
  }

  /** Hides every table. A shared device starts so, since we cannot know who loaded the page.
   * @param {ViewerScreen | undefined} next @param {Update} update */
  drawCurtain(next, update) {
    this.visible?.conceal();
    this.visible = null;
    this.upNext = next ?? null;
    this.page.dataset.asked = "false";
    const words = next
      ? [
          html("h1", { tabindex: -1 }, "Hand the device to ", badge(next.seat ?? 0, update.names)),
          html("p", {}, "Everyone else, look away."),
          html("button", { class: "primary", onclick: () => this.reveal(next) }, "Show my table"),
        ]
      : html("div", {}, headline(this.match, update, this.notice));
    fill(this.page, html("section", { class: "panel curtain" }, words, this.notice));
    // Not the button, or the Enter that ended a turn could lift the curtain when pressed twice.
    this.page.querySelector("h1")?.focus();
  }
}
