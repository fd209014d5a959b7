/** The table of shields: the board between its Guardians, a panel for any fight, and the hand. */

import { html } from "../../toolkit.js";
import { assault } from "./assault.js";
import { battle } from "./battle.js";
import { field } from "./field.js";
import { hand } from "./hand.js";
import { hint } from "./hints.js";
import { muster } from "./muster.js";
import { news } from "./news.js";
import { player } from "./player.js";
import { sides } from "./reading.js";

export { caution, obstacle } from "./advice.js";
export { paths } from "./paths.js";
export { portrait } from "./portrait.js";

/** @import { Table } from "./view.js" */

export const primer = [
  "Win by owning all six lands, taking five enemy shields, or defeating the enemy Guardian.",
  "Each round, put creatures in your strongholds, with a shield on top so that they can move.",
  "Move onto a land to take it, and keep terrain in hand to hold it.",
  "Move onto an enemy to fight. Creatures meet in pairs, and the side with more vitality left wins.",
  "Click something with a gold ring, then a green target. Tap or point at anything to read it.",
];

/** @param {Table} table */
export function render(table) {
  const { view } = table;
  const [far, near] = sides(view);
  const fight = view.battle
    ? battle(table, view.battle)
    : view.assault && assault(table, view.assault);
  const awayFromBoard = fight && view.battle?.stage !== "retreat";
  return html(
    "div",
    { class: ["shields", awayFromBoard && "fighting"] },
    html("div", { class: "realm" }, player(table, far), field(table), player(table, near)),
    html("div", { class: "sidebar" }, fight ?? muster(table), news(table), hint(table)),
    view.seat !== null && hand(table),
  );
}
