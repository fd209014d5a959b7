/** The plain table, for a game that has none of its own: its view as nested lists. */

import { html } from "./dom.js";
import { titled } from "./text.js";

export const primer = ["When it is your move, your choices appear above the table."];

/** @returns {string[][]} */
export function paths() {
  return [];
}

/** @param {Table} table */
export function render(table) {
  return html("div", { class: "panel generic" }, shown(table.view));
}

/** @param {Json} value @returns {Child} */
function shown(value) {
  if (value === null) return "none";
  if (Array.isArray(value))
    return html(
      "ul",
      {},
      value.map((item) => html("li", {}, shown(item))),
    );
  if (typeof value !== "object") return `${value}`;
  const pairs = Object.entries(value);
  return html(
    "dl",
    {},
    pairs.map(([name, item]) => [html("dt", {}, titled(name)), html("dd", {}, shown(item))]),
  );
}
