/** Finding an opponent. The seek lasts for as long as this page is open. */

import { call, filtered, gameNamed, isRefusal } from "../api.js";
import { fill, html } from "../dom.js";
import { buildable, choice, seatFields } from "../pages/fields.js";
import { quickPlan, start } from "../seats.js";
import { clockInWords, ending, forPlayers, titled } from "../text.js";
import { entitle, messageOf, noticeBoard, once } from "../widgets.js";
import { callAsPlayer, isGuest, player } from "./identity.js";
import { nameForm, returningGuests } from "./name.js";
import { Search } from "./search.js";

const OFFER_BOT_MS = 15_000;
const NOT_ADMITTED = "This pool is not open to you. Its organiser decides who plays in it.";
const FIRST_MOVE =
  "The first move may have a shorter clock. If it runs out, the match ends with no result.";

/** @param {HTMLElement} page @param {string} name @param {string | undefined} pool
 * @param {AbortSignal} leaving */
export async function seekPage(page, name, pool, leaving) {
  const game = await gameNamed(name);
  const title = `Find an opponent for ${titled(name)}${pool ? ` in ${pool}` : ""}`;
  /** @param {Child[]} parts */
  const show = (...parts) =>
    fill(page, html("section", { class: "panel curtain" }, html("h1", {}, title), parts));
  const again = () => seekPage(page, name, pool, leaving);
  const openToAll = html("a", { class: "button", href: `#/seek/${name}` }, "Play outside the pool");
  const me = player();
  entitle(title);
  if (pool && (!me || isGuest(me.id)))
    return void show(html("p", {}, "This pool is only for players who have signed in."), openToAll);
  if (!me) {
    const why = html("p", {}, "Choose the name that other players will see.");
    return void show(await returningGuests(), why, nameForm(null, "Find an opponent", again));
  }
  const field = buildable(game);
  // The choice is kept in the tab's history, so that a reload goes on seeking with it.
  if (field && !history.state?.brings) return void show(listForm(game, field, again));
  const { brings = {}, listName } = history.state ?? {};
  const clock = choice(
    "Clock",
    game.clocks.map((each) => [clockInWords(each), each]),
  );
  const [status, notice] = [html("p", { role: "status" }), noticeBoard()];
  const playBot = once(notice, () => start(quickPlan(game, "bot", brings)));
  const offer = html(
    "button",
    { class: "primary", hidden: true, onclick: playBot },
    "Nobody yet: play a bot instead",
  );
  setTimeout(() => offer.removeAttribute("hidden"), OFFER_BOT_MS);
  const cancel = html("a", { class: "button", href: "#/" }, "Cancel");
  const fields = html("div", { class: "fields" }, clock.element);
  const chosen =
    field && html("p", { class: "quiet" }, `Your ${field}: `, html("bdi", {}, listName));
  const haste = html("p", { class: "quiet" }, FIRST_MOVE);
  show(await lastLetDown(me.id), status, fields, chosen, haste, cancel, offer, notice);
  const terms = () => ({ game: name, pool, clock: clock.read() });
  const search = new Search(terms, brings, status, leaving);
  clock.element.addEventListener("change", () => search.wake());
  try {
    const match = await search.run();
    if (match) location.replace(`#/match/${match}`);
  } catch (error) {
    const isShut = pool && isRefusal(error, "forbidden") && messageOf(error).includes("pool");
    const retry = html("button", { class: "primary", onclick: once(notice, again) }, "Look again");
    show(
      fill(notice, isShut ? NOT_ADMITTED : messageOf(error)),
      isShut ? openToAll : retry,
      cancel,
    );
  }
}

/** A list is chosen and checked before the seek, since pairing seats the player at once.
 * @param {GameInfo} game @param {string} field @param {() => unknown} done */
function listForm(game, field, done) {
  const [list, notice] = [seatFields(game), noticeBoard()];
  const onclick = once(notice, async () => {
    const brings = list.read();
    /** @type {Checked} */
    const { faults } = await call(`games/${game.name}/check`, { brings });
    if (faults.length) throw new Error(forPlayers(faults.join("; ")));
    history.replaceState({ brings, listName: list.element.querySelector("select")?.value }, "");
    done();
  });
  return [
    list.element,
    html("button", { class: "primary", onclick }, "Start looking"),
    html("a", { href: `#/build/${game.name}` }, `Build your ${field}`),
    notice,
  ];
}

/** Why the player is back here, if their last match never got under way. @param {string} id */
async function lastLetDown(id) {
  const { matches } = await callAsPlayer(filtered("matches", { player: id })).catch(() => ({
    matches: [],
  }));
  const words = `Your last match had no result, because ${ending("unplayed")}.`;
  return matches[0]?.result?.reason === "unplayed" && html("p", { class: "quiet" }, words);
}
