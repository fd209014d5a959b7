/** Finding an opponent. The seek lasts for as long as this page is open. */

import { call, gameNamed, openSocket } from "../api.js";
import { fill, html } from "../dom.js";
import { buildable, seatFields } from "../pages/fields.js";
import { anyToken, creationOf, join, quickPlan, start } from "../seats.js";
import { entitle, messageOf, noticeBoard, once } from "../widgets.js";
import { instruct, ownView, player } from "./identity.js";
import { nameForm } from "./name.js";

const OFFER_BOT_MS = 15_000;
const RENEW_MS = 25_000;
const LOOK_AGAIN_MS = 2000;

/** @param {HTMLElement} page @param {string} name @param {string | undefined} pool
 * @param {AbortSignal} leaving */
export async function seekPage(page, name, pool, leaving) {
  const game = await gameNamed(name);
  const title = `Find an opponent for ${name}${pool ? ` in ${pool}` : ""}`;
  /** @param {Child[]} parts */
  const show = (...parts) =>
    fill(page, html("section", { class: "panel curtain" }, html("h1", {}, title), parts));
  entitle(title);
  if (!player()) {
    const form = nameForm(null, "Find an opponent", () => seekPage(page, name, pool, leaving));
    return void show(html("p", {}, "Choose the name that other players will see."), form);
  }
  const list = buildable(game) ? seatFields(game) : null;
  const brings = () => list?.read() ?? {};
  const [status, notice] = [html("p", { role: "status" }), noticeBoard()];
  const playBot = once(notice, () => start(quickPlan(game, "bot", brings())));
  const offer = html(
    "button",
    { class: "primary", hidden: true, onclick: playBot },
    "Nobody yet: play a bot instead",
  );
  setTimeout(() => offer.removeAttribute("hidden"), OFFER_BOT_MS);
  show(status, list?.element, html("a", { class: "button", href: "#/" }, "Cancel"), offer, notice);
  try {
    const match = await new Search({ game: name, pool }, brings, status, leaving).run();
    if (match) location.replace(`#/match/${match}`);
  } catch (error) {
    fill(status);
    fill(notice, messageOf(error));
  }
}

class Search {
  /** @param {{game: string, pool?: string}} terms @param {() => Json} brings
   * @param {HTMLElement} status @param {AbortSignal} leaving */
  constructor(terms, brings, status, leaving) {
    this.terms = terms;
    this.brings = brings;
    this.status = status;
    this.leaving = leaving;
    this.renewAt = 0;
    this.wake = () => {};
    leaving.addEventListener("abort", () => this.wake());
  }

  /** Gives the match once everyone sits in it, or nothing if the page is left first. */
  async run() {
    const seen = new Set((await ownView()).matches);
    // The socket only says when to look, so losing it costs no more than a little time.
    const socket = openSocket();
    socket.onopen = () =>
      socket.send(JSON.stringify({ type: "follow_me", token: player()?.token }));
    socket.onmessage = () => this.wake();
    try {
      while (!this.leaving.aborted) {
        const { matches, seeks } = await ownView();
        const match = matches.find((each) => !seen.has(each));
        if (!match) await this.keepSeeking(seeks);
        else if (await this.sitDown(match)) return match;
        else seen.add(match);
      }
    } finally {
      socket.close();
      // If there is no seek left, this is refused. If it is lost, the seek soon lapses.
      await instruct({ type: "CancelSeek", ...this.terms }).catch(() => {});
    }
  }

  /** Sends the seek, and again before it lapses. @param {OwnView["seeks"]} seeks */
  async keepSeeking(seeks) {
    const { game, pool = null } = this.terms;
    const isLive = seeks.some((each) => each.game === game && each.pool === pool);
    if (!isLive || Date.now() > this.renewAt) {
      await instruct({ type: "Seek", ...this.terms });
      this.renewAt = Date.now() + RENEW_MS;
    }
    this.say("Looking for an opponent…");
    await this.nap();
  }

  /** Whether the match starts. It is aborted if someone does not come. @param {string} match */
  async sitDown(match) {
    if ((await creationOf(match))?.game !== this.terms.game) return false;
    this.say("Found one. Waiting for them to sit down…");
    await join(match, null, { brings: this.brings() });
    while (!this.leaving.aborted) {
      const { status } = await call(`matches/${match}`, null, anyToken(match));
      if (status !== "open") return status !== "aborted";
      await this.nap(LOOK_AGAIN_MS / 4);
    }
    return false;
  }

  /** @param {string} words */
  say(words) {
    if (this.status.textContent !== words) fill(this.status, words);
  }

  nap(ms = LOOK_AGAIN_MS) {
    return new Promise((resolve) => {
      this.wake = () => resolve(null);
      setTimeout(resolve, this.leaving.aborted ? 0 : ms);
    });
  }
}
