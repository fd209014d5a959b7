/** A profile away from any match. Its text has what the figures leave out, such as a captain. */

import { html } from "../../toolkit.js";
import { figures } from "./card.js";

/** @param {import("./view.js").ProfileFace} face */
export function portrait(face) {
  const { name, pieces = 1 } = face.profile;
  const text = html("details", {}, html("summary", {}, "In full"), html("p", {}, face.text));
  const card = html("div", { class: "card seat-0" }, figures(face, name, pieces), text);
  return html("div", { class: "hexwar portrait" }, card);
}
