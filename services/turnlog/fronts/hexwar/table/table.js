/** The table of hexwar: the field between the two armies, with a profile and the dice beside it. */

import { html } from "../../toolkit.js";
import { foretell, introduce } from "./advice.js";
import { army } from "./army.js";
import { profileCard } from "./card.js";
import { diceTray } from "./dice.js";
import { field } from "./field.js";
import { legend } from "./legend.js";
import { inHand } from "./paths.js";
import { track } from "./track.js";

export { caution, obstacle } from "./advice.js";
export { hasPreview, isTentative, paths } from "./paths.js";
export { portrait } from "./portrait.js";

/** @import { Table } from "./view.js" */

export const primer = [
  "Click a squad to see its reach, then a lit hex or a target. Each dot is a piece.",
  "To charge, click your squad, the enemy, and then a hex.",
  "A green tag is the chance of dealing damage. In a charge, each piece has that chance.",
  "End each phase with its button.",
  "Wipe the enemy out, or end with more points than it.",
];

/** @param {Table} table */
export function render(table) {
  // Seat 1 holds the south, so a spectator who sits behind it has north at the top.
  const near = table.seat ?? 1;
  const card = profileCard(table, inHand(table));
  introduce(table);
  foretell(table);
  return html(
    "div",
    { class: "hexwar" },
    html(
      "div",
      { class: "layout" },
      track(table),
      army(table, 1 - near, "far", card.show),
      field(table, near, card.show),
      legend(table),
      army(table, near, "near", card.show),
      html("div", { class: "margin" }, card.element, diceTray(table)),
    ),
  );
}
