/** What a battle and an attack on a Guardian share: the arena, and the creatures yet to enter it. */

import { badge, html } from "../../toolkit.js";
import { backs, spread } from "./cards.js";
import { keys } from "./paths.js";

/** @import { Table } from "./view.js" */
/** @typedef {{seat: number, figure: Child, strength?: number, aid?: Child}} Corner */

/** @param {Table} table @param {Corner[]} corners The near seat's first. */
export function arena(table, corners) {
  const [near, far] = corners.map(({ seat, figure, strength, aid }) =>
    html(
      "div",
      { class: `corner seat-${seat}`, "data-seat": seat },
      figure,
      html(
        "div",
        { class: "might" },
        strength !== undefined && html("b", { class: "strength" }, strength),
        aid,
      ),
    ),
  );
  const element = html("div", { class: "arena" }, near, html("i", {}, "vs"), far);
  table.piece(element, { id: keys.clash, state: element.textContent ?? "" });
  return table.pick(element, keys.clash, "Send it into the arena");
}

/** A place in the arena that no creature has taken yet. @param {string} words */
export function vacancy(words) {
  return html("div", { class: "vacancy" }, words);
}

/**
 * @param {Table} table @param {number} seat @param {string} role
 * @param {string[] | number} waiting Their names, or their number if the viewer may only count.
 */
export function reserve(table, seat, role, waiting) {
  return html(
    "div",
    { class: "reserve", "data-seat": seat },
    html("div", { class: "whose" }, badge(seat, table.names), html("small", {}, role)),
    typeof waiting === "number"
      ? backs(table, seat, waiting)
      : html("div", { class: "cards" }, spread(table, waiting, keys.reserve, { small: true })),
  );
}
