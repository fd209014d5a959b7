/** Between fights: how far the round has come, and who is in each of the viewer's stacks. */

import { html } from "../../toolkit.js";
import { spread } from "./cards.js";
import { keys } from "./paths.js";
import { at } from "./words.js";

/** @import { SpaceView, StackView, Table } from "./view.js" */

const PHASES = [
  ["organise", "Organise"],
  ["move", "Move and fight"],
  ["terrain", "Settle terrain"],
];

/** @param {Table} table */
export function muster(table) {
  const { view } = table;
  const current = table.waiting.length ? view.phase : null;
  const track = PHASES.map(([phase, words]) =>
    html("li", { "aria-current": phase === current && "step" }, words),
  );
  const companies = view.board.flatMap((place) =>
    place.stacks.filter(({ creatures }) => creatures).map((each) => company(table, place, each)),
  );
  const nothing =
    view.seat === null
      ? "Creatures stay hidden until they fight."
      : "The creatures that you bring into play will be listed here. Your enemy can only count them.";
  return html(
    "section",
    { class: "muster" },
    html("h2", {}, `Round ${view.round} `, html("small", {}, `of ${view.last_round}`)),
    html("ol", { class: "track" }, track),
    html(
      "div",
      { class: "companies", "data-scroll": "companies" },
      companies.length ? companies : html("p", {}, nothing),
    ),
  );
}

/** @param {Table} table @param {SpaceView} place @param {StackView} stack */
function company(table, { space }, { seat, shield, turned, creatures }) {
  const cover = shield ? `${shield}${turned ? ", turned" : ""}` : "No shield";
  return html(
    "div",
    { class: `company seat-${seat}` },
    html("div", { class: "where" }, html("b", {}, at(space)), html("small", {}, cover)),
    html(
      "div",
      { class: "cards" },
      spread(table, creatures ?? [], (name) => keys.stacked(space, name), { small: true }),
    ),
  );
}
