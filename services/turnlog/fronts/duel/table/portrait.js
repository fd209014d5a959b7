/** A card away from any match, with all that is printed on it. */

import { html } from "../../toolkit.js";
import { affinities, combatStats, priceAndName, printedText } from "./cards.js";
import { sigil, tint } from "./icons.js";

/** @import { Face, MoveFace } from "./view.js" */

/** @param {Face} face */
export function portrait(face) {
  const { value, kind, types, stats, moves } = face;
  const card = html(
    "div",
    { class: "card held", style: tint(types) },
    priceAndName(face),
    html("div", { class: "nature" }, types.map(sigil), `${types.join("/")} ${kind}`),
    stats && [
      html("div", { class: "nature" }, `${stats.hp} HP · ${stats.eg} EG`),
      combatStats(stats),
    ],
    affinities(face),
    printedText(face),
    moves.map(move),
    html("footer", {}, `Worth ${value} energy`),
  );
  return html("div", { class: "duel portrait" }, card);
}

/** @param {MoveFace} move */
function move({ name, element, style, cost, text }) {
  const title = [sigil(element), " ", html("b", {}, name), ` (${style}, ${cost} EG) `];
  return html("p", { class: "move" }, title, text);
}
