/** The field, layer on layer, in a box that scrolls when the page is too narrow for it. */

import { html, onceShown, svg } from "../../toolkit.js";
import { Grid } from "./geometry.js";
import { marks } from "./marks.js";
import { inHand } from "./paths.js";
import { destination, destinations, facings, reach } from "./reach.js";
import { token } from "./squad.js";
import { coordinates, ground } from "./terrain.js";

/** @import { Inspect } from "./squad.js" */
/** @import { Table } from "./view.js" */

/** How near the box's edge, in pixels, a hex may be and still count as in sight. */
const EDGE = 50;

/** @param {Table<{centred: boolean}>} table @param {number} near @param {Inspect} inspect */
export function field(table, near, inspect) {
  const { view, memory } = table;
  const grid = new Grid(view.map, near);
  const drawing = svg(
    "svg",
    {
      viewBox: `0 0 ${grid.width} ${grid.height}`,
      style: { "--natural": `${grid.width}px` },
      role: "group",
      "aria-label": view.map.name,
    },
    coordinates(grid),
    ground(table, grid),
    view.squads.map((squad) => squad.hexes.length > 0 && token(table, grid, squad, inspect)),
    reach(table, grid),
    marks(table, grid),
    facings(table, grid),
  );
  const box = html("div", { class: "field", "data-scroll": "field" }, drawing);
  onceShown(box, () => {
    if (!memory.centred) box.scrollLeft = (box.scrollWidth - box.clientWidth) / 2;
    memory.centred = true;
    const hex = table.chosen.length ? null : focalHex(table);
    if (hex) reveal(box, grid, hex);
  });
  return box;
}

/** Where the player must look to answer the question. @param {Table} table */
function focalHex(table) {
  if (!table.legal.length) return null;
  const lit = destinations(table);
  return destination(table.view) ?? inHand(table)?.hexes[0] ?? lit[lit.length >> 1]?.to;
}

/** @param {HTMLElement} box @param {Grid} grid @param {string} hex */
function reveal(box, grid, hex) {
  const { x, y } = grid.centre(hex);
  const scale = box.scrollWidth / grid.width;
  /** @param {number} place @param {number} start @param {number} size */
  const shown = (place, start, size) =>
    place > start + EDGE && place < start + size - EDGE ? start : place - size / 2;
  box.scrollTo(
    shown(x * scale, box.scrollLeft, box.clientWidth),
    shown(y * scale, box.scrollTop, box.clientHeight),
  );
}
