/** The table of tiles: the grid, the seats beside it, and the player's hand below. */

import { html } from "../../toolkit.js";
import { grid } from "./grid.js";
import { hand } from "./hand.js";
import { seats } from "./seats.js";

export { obstacle } from "./advice.js";
export { collectible } from "./collectible.js";
export { hasPreview, paths } from "./paths.js";

/** @import { Table } from "./view.js" */

export const primer = [
  "Click a card, then a lit cell. It flips each neighbour whose touching side is lower, but not across a wall. A green tag counts the flips.",
  "A card with a gold diamond must replace one in your colour.",
  "Green sides are raised, red ones lowered. Gold discs count rounds.",
  "When the grid is full, each card in your colour is a point.",
];

/** @param {Table} table */
export function render(table) {
  return html(
    "div",
    { class: "tiles" },
    html("div", { class: "layout" }, seats(table), grid(table), hand(table)),
  );
}
