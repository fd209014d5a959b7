/** The player's own page: their name, collections, ratings and history. */

import { call, filtered } from "../api.js";
import { fill, html } from "../dom.js";
import { ratingTable } from "../pages/ladder.js";
import { ownMatches } from "../pages/matches.js";
import { titled } from "../text.js";
import { confirmed, entitle, noticeBoard, once, panel } from "../widgets.js";
import { progress } from "./collection.js";
import { callAsPlayer, forgetPlayer, instruct, isGuest, ownView, player } from "./identity.js";
import { nameForm } from "./name.js";

/** @param {HTMLElement} page @param {AbortSignal} leaving */
export async function profilePage(page, leaving) {
  entitle("Profile");
  const me = player();
  const again = () => dispatchEvent(new Event("hashchange"));
  const heading = html("h1", {}, "Your profile");
  if (!me) {
    const why =
      "Choose a name to find opponents, be rated, and collect cards. It needs no account.";
    const form = nameForm(null, "Save", again);
    return void fill(page, html("section", { class: "panel curtain" }, heading, why, form));
  }
  const [view, ratings, history, { games }] = await Promise.all([
    ownView(),
    ownRatings(me.id),
    ownMatches(leaving, Infinity),
    call("games"),
  ]);
  const notice = noticeBoard();
  const signOut = once(notice, async () => {
    const loss = "A guest cannot sign in again, so your ratings and cards will be out of reach.";
    if (isGuest() && !(await confirmed(loss, "Sign out"))) return;
    forgetPlayer();
    again();
  });
  const erase = once(notice, () => instruct({ type: "ErasePlayer" }).then(again));
  const account = panel(
    isGuest() ? "A guest on this device" : "Signed in",
    nameForm(view.name, "Save", again),
    html(
      "div",
      { class: "fields" },
      view.name !== null && html("button", { onclick: erase }, "Erase my name"),
      html("button", { onclick: signOut }, "Sign out"),
    ),
    notice,
  );
  const collections = games.map((/** @type {GameInfo} */ { name }) => {
    const link = html("a", { class: "button", href: `#/collection/${name}` }, "Cards and decks");
    return view[name]?.cards && panel(titled(name), progress(view[name]), link);
  });
  const halves = html("div", { class: "halves" }, account, panel("Ratings", ratings), collections);
  fill(page, heading, halves, history);
}

/** On the open ladder, and in each pool of the player's recent matches.
 * @param {string} id */
async function ownRatings(id) {
  /** @type {{matches: Summary[]}} */
  const { matches } = await callAsPlayer(filtered("matches", { player: id }));
  const pools = new Set([undefined, ...matches.map((each) => each.pool)]);
  const pages = [...pools].map((pool) => call(filtered("ratings", { player: id, pool })));
  return ratingTable((await Promise.all(pages)).flatMap((each) => each.ratings));
}
