/** Finding a tournament. */

import { call, filtered } from "../api.js";
import { fill, html } from "../dom.js";
import { player } from "../player/identity.js";
import { counted } from "../text.js";
import { entitle, noticeBoard, once, panel } from "../widgets.js";
import { progress, terms } from "./words.js";

/** @param {HTMLElement} page */
export async function tournamentsPage(page) {
  entitle("Tournaments");
  const me = player()?.id;
  const shelves = await Promise.all([
    me && shelf("Yours", { player: me, limit: "5" }),
    shelf("Open for entries", { status: "open" }),
    shelf("Being played", { status: "playing" }),
    shelf("Finished", { status: "finished", limit: "10" }),
  ]);
  const none = html("p", {}, "No tournament has been announced yet. The site's hosts create them.");
  const content = shelves.some(Boolean) ? shelves : none;
  fill(page, html("div", { class: "tournaments" }, html("h1", {}, "Tournaments"), content));
}

/** Nothing, if no tournament fits. @param {string} title @param {Record<string, string>} filters */
async function shelf(title, filters) {
  const [rows, notice, onward] = [html("ul"), noticeBoard(), html("div")];
  /** @param {string | null} cursor */
  const load = async (cursor) => {
    const { tournaments, next } = await call(filtered("tournaments", { ...filters, cursor }));
    rows.append(...tournaments.map(row));
    fill(onward, next && html("button", { onclick: once(notice, () => load(next)) }, "Show more"));
  };
  await load(null);
  return rows.hasChildNodes() && panel(title, rows, notice, onward);
}

/** @param {TournamentSummary} summary */
function row(summary) {
  const { tournament, title, players } = summary;
  const link = html(
    "a",
    { href: `#/tournament/${tournament}` },
    html("strong", {}, html("bdi", {}, title ?? tournament)),
    html("span", { class: "quiet" }, `${terms(summary)} · ${counted(players, "player")}`),
    html("span", { class: "quiet" }, progress(summary)),
  );
  return html("li", {}, link);
}
