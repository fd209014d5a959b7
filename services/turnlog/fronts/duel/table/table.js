/** Duel's table: two sides that face each other across the centre, and the viewer's hand. */

import { html } from "../../toolkit.js";
import { centre } from "./centre.js";
import { hand } from "./hand.js";
import { side } from "./side.js";

export { caution, obstacle } from "./advice.js";
export { hasPreview, paths } from "./paths.js";
export { portrait } from "./portrait.js";

/** @import { Table } from "./view.js" */

export const primer = [
  "To win, clear the enemy field, break the shields and strike again.",
  "Once a turn, click a card in your hand and then your Energy.",
  "Tap energy of a card's type, then click the card and its place.",
  "To attack, click a fighter or one of its moves, and then a target.",
  "A secret waits face down, and can answer what your opponent does.",
  "Tap or point at a card to read it in full.",
];

/** @param {Table} table */
export function render(table) {
  const near = table.seat ?? 0;
  return html(
    "div",
    { class: "duel" },
    side(table, 1 - near, "far"),
    centre(table),
    side(table, near, "near"),
    hand(table, near),
  );
}
