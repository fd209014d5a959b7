/** The lobby: return to a match, start one, or watch one. */

import { call } from "../api.js";
import { fill, html } from "../dom.js";
import { quickPlan, start } from "../seats.js";
import { titled } from "../text.js";
import { noticeBoard, once, panel } from "../widgets.js";
import { buildable } from "./fields.js";
import { isOwn, matchRows, ownMatches } from "./matches.js";
import { setUp } from "./set-up.js";

/** @param {HTMLElement} page @param {AbortSignal} leaving */
export async function lobbyPage(page, leaving) {
  const [{ games }, running, newest] = await Promise.all(
    ["games", "matches?status=playing&limit=30", "matches?limit=20"].map((path) => call(path)),
  );
  const form = html("div");
  /** @param {GameInfo} game */
  const card = (game) => {
    const notice = noticeBoard();
    /** @param {"bot" | "friend"} against */
    const quick = (against) => once(notice, () => start(quickPlan(game, against)));
    const customise = once(notice, async () => {
      fill(form, await setUp(game)).scrollIntoView({ block: "nearest" });
      /** @type {HTMLElement | null} */
      const first = form.querySelector("label:not([hidden]) :is(select, input)");
      first?.focus();
    });
    const field = buildable(game);
    return html(
      "article",
      { class: "panel game", "data-game": game.name },
      html("h2", {}, titled(game.name)),
      html("p", { class: "summary" }, game.summary),
      html(
        "div",
        { class: "links" },
        html("a", { href: `#/learn/${game.name}` }, "Learn to play"),
        field && html("a", { href: `#/build/${game.name}` }, `Build your ${field}`),
      ),
      html(
        "div",
        { class: "ways" },
        html("button", { class: "primary", onclick: quick("bot") }, "Play a bot"),
        html("a", { class: "button", href: `#/seek/${game.name}` }, "Find an opponent"),
        html("button", { onclick: quick("friend") }, "Invite a friend"),
        html("button", { onclick: customise }, "Set up…"),
      ),
      notice,
    );
  };
  const listed = new Map([...running.matches, ...newest.matches].map((each) => [each.match, each]));
  const others = [...listed.values()].filter((each) => !isOwn(each));
  fill(
    page,
    await ownMatches(leaving, 3),
    html("h1", {}, "Choose a game"),
    html("div", { class: "games" }, games.map(card)),
    form,
    others.length > 0 && panel("Other people's matches", await matchRows(others)),
  );
}
