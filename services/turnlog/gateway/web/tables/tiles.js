/** The table of tiles: the grid, the seats beside it, and the player's hand below. */

import { html } from "../dom.js";
import { grid } from "./tiles/grid.js";
import { hand } from "./tiles/hand.js";
import { seats } from "./tiles/seats.js";

export { paths } from "./tiles/paths.js";

/** @import { Table } from "./tiles/view.js" */

export const primer = [
  "Click a card, then a lit cell. It flips each neighbour whose touching side is lower, but not across a wall.",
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
