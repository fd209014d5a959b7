/** The key under the field: this map's terrain, and the kinds of move that are lit, beside the zoom. */

import { html, picture, svg, titled } from "../../toolkit.js";
import { hexagon, RADIUS } from "./geometry.js";
import { destinations, GAITS } from "./reach.js";
import { tile } from "./terrain.js";

/** @import { Table } from "./view.js" */

/** @param {Table} table */
export function legend(table) {
  const { map, legend } = table.view;
  /** @param {Element} sample @param {string} name @param {string} text */
  const entry = (sample, name, text) => {
    const swatch = picture("icon", "-25 -25 50 50", sample);
    return table.readable(html("li", {}, swatch, name), `${name}: ${text}`);
  };
  const terrain = Object.entries(legend)
    .filter(([symbol]) => map.rows.some((row) => row.includes(symbol)))
    .map(([, each]) => entry(tile(each), titled(each.name), each.text));
  const gaits = [...new Set(destinations(table).map(({ type }) => type))].map((type) => {
    const sample = svg("path", { class: "spot", "data-gait": type, d: hexagon(RADIUS - 3) });
    return entry(sample, GAITS[type].verb, GAITS[type].note);
  });
  const key = html("ul", {}, html("li", {}, html("b", {}, map.name)), terrain, gaits);
  return html("div", { class: "legend" }, key, table.zoomButtons());
}
