/** A card away from any match, with room for all of its text. */

import { html } from "../../toolkit.js";
import { printedCard } from "./cards.js";

/** @param {import("./view.js").Face} face */
export function portrait(face) {
  return html("div", { class: "shields portrait" }, printedCard(face));
}
