/** The player's own page: their name, collections, ratings and history. */

import { call, filtered } from "../api.js";
import { fill, html } from "../dom.js";
import { ratingTable } from "../pages/ladder.js";
import { ownMatches } from "../pages/matches.js";
import { titled } from "../text.js";
import { confirmed, entitle, linkToCopy, noticeBoard, once, panel } from "../widgets.js";
import { progress } from "./collection.js";
import {
  callAsPlayer,
  holder,
  instruct,
  isGuest,
  ownView,
  player,
  playerName,
  whyLapsed,
} from "./identity.js";
import { nameForm, returningGuests } from "./name.js";
import { signOut } from "./session.js";

const RATED = "A guest is rated only in the matches that come from Find an opponent.";

/** @param {HTMLElement} page @param {AbortSignal} leaving */
export async function profilePage(page, leaving) {
  entitle("Profile");
  const me = player();
  const again = () => dispatchEvent(new Event("hashchange"));
  const heading = html("h1", {}, "Your profile");
  const notice = noticeBoard();
  const leave = html("button", { onclick: once(notice, confirmAndSignOut) }, "Sign out");
  if (!me) {
    const why = "Choose a name to find opponents and collect cards. It needs no account.";
    const ways = [
      holder() && [html("p", {}, whyLapsed()), leave, notice],
      await returningGuests(),
      html("p", {}, why),
      nameForm(null, "Save", again),
    ];
    return void fill(page, html("section", { class: "panel curtain" }, heading, ways));
  }
  const [view, ratings, history, { games }, others] = await Promise.all([
    ownView(),
    ownRatings(me.id),
    ownMatches(leaving),
    call("games"),
    returningGuests(),
  ]);
  const erase = once(notice, () => instruct({ type: "ErasePlayer" }).then(again));
  const account = html(
    "section",
    { class: "panel account" },
    html("h2", {}, "Playing as ", playerName(me.id, view.name)),
    nameForm(view.name, "Save", again),
    isGuest(me.id) && html("details", {}, html("summary", {}, "Play on another device"), wayBack()),
    html(
      "div",
      { class: "fields" },
      view.name !== null && html("button", { onclick: erase }, "Erase my name"),
      leave,
    ),
    notice,
    others,
  );
  const collections = games.map((/** @type {GameInfo} */ { name }) => {
    const link = html("a", { class: "button", href: `#/collection/${name}` }, "Cards and decks");
    return view[name]?.cards && panel(titled(name), progress(view[name]), link);
  });
  const rated = panel("Ratings", ratings, isGuest(me.id) && html("p", { class: "quiet" }, RATED));
  fill(page, heading, html("div", { class: "halves" }, account, rated, collections), history);
}

/** A guest's own sign-in link. */
function wayBack() {
  const label = "This link signs you in on any device. Whoever has it can play as you.";
  return linkToCopy(label, `player/${holder()?.token}`);
}

async function confirmAndSignOut() {
  const question =
    "Signing out leaves nothing of yours for the next person here. " +
    "Keep this link first: it is your way back to your matches, ratings and cards.";
  if (!isGuest(holder()?.id) || (await confirmed(question, "Sign out", wayBack()))) await signOut();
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
