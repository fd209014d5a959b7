/** The ladders: one for each game and pool. */

import { call, filtered } from "../api.js";
import { fill, html } from "../dom.js";
import { isGuest, namesOf, player, playerName } from "../player/identity.js";
import { PROVISIONAL_MATCHES, shownRating, titled } from "../text.js";
import { entitle, messageOf, noticeBoard, once } from "../widgets.js";
import { choice, typed } from "./fields.js";

/** @param {HTMLElement} page */
export async function ladderPage(page) {
  entitle("Ladders");
  const [{ games }, { matches }] = await Promise.all([call("games"), call("matches")]);
  const game = choice("Game", [
    ["Every game", null],
    ...games.map((/** @type {GameInfo} */ { name }) => [titled(name), name]),
  ]);
  const pool = typed("Pool", { list: "pools", placeholder: "The open ladder" });
  const pools = new Set(matches.flatMap((/** @type {Summary} */ each) => each.pool ?? []));
  const known = [...pools].map((value) => html("option", { value }));
  const [ladder, notice] = [html("div"), noticeBoard()];
  /** The ladder last asked for. A slow answer about another is dropped. */
  let wanted = {};
  /** @param {Record<string, string>} which @param {Json[]} above @param {string | null} cursor */
  const show = async (which, above, cursor) => {
    wanted = which;
    const { ratings, next } = await call(filtered("ratings", { ...which, cursor }));
    const all = [...above, ...ratings];
    const more = once(notice, () => show(which, all, next));
    const mayEnter = which.game && which.pool && player() && !isGuest(player()?.id);
    const href = `#/seek/${which.game}/${which.pool}`;
    const onward = html(
      "div",
      { class: "fields" },
      next && html("button", { onclick: more }, "Show more"),
      mayEnter && html("a", { class: "button", href }, "Find an opponent in this pool"),
    );
    const table = await ratingTable(all);
    if (wanted === which) fill(ladder, table, onward);
  };
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    fill(notice);
    show({ game: game.read(), pool: pool.read() }, [], null).catch((error) =>
      fill(notice, messageOf(error)),
    );
  };
  game.element.addEventListener("change", onsubmit);
  const fields = [game.element, pool.element, html("datalist", { id: "pools" }, known)];
  const form = html("form", { class: "fields", onsubmit }, fields, html("button", {}, "Show"));
  await show({}, [], null);
  fill(
    page,
    html("section", { class: "panel narrow" }, html("h1", {}, "Ladders"), form, notice, ladder),
  );
}

/** @param {Json[]} ratings */
export async function ratingTable(ratings) {
  if (!ratings.length) return html("p", {}, "No rated match has been played yet.");
  /** @param {"th" | "td"} tag @param {Child[]} cells */
  const row = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  const called = await namesOf(ratings.map((each) => each.player));
  const rows = ratings.map(({ game, pool, rank, player: id, rating, matches }) => {
    const who = [
      playerName(id, called.get(id)),
      id === player()?.id && [" ", html("b", { class: "tag" }, "you")],
    ];
    return row("td", [
      [titled(game), pool && [", ", html("bdi", {}, pool)]],
      rank,
      who,
      shownRating({ rating, matches }),
      matches,
    ]);
  });
  const key = `Ratings start at 1000. A ? marks one that is provisional, until ${PROVISIONAL_MATCHES} matches.`;
  return html(
    "table",
    { class: "ratings" },
    html("caption", { class: "quiet" }, key),
    row("th", ["Game", "Rank", "Player", "Rating", "Matches"]),
    rows,
  );
}
