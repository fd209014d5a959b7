/** The field, layer on layer, as the table's map. */

import { html, svg } from "../../toolkit.js";
import { Grid } from "./geometry.js";
import { marks } from "./marks.js";
import { inHand } from "./paths.js";
import { destination, destinations, facings, reach } from "./reach.js";
import { token } from "./squad.js";
import { coordinates, ground } from "./terrain.js";

/** @import { Inspect } from "./squad.js" */
/** @import { Table } from "./view.js" */

const SQUADS_IN_A_STRIP_ROW = 7;

/** @param {Table} table @param {number} near @param {Inspect} inspect */
export function field(table, near, inspect) {
  const { view } = table;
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
  const hex = focalHex(table);
  const stripRows = Math.ceil(view.squads.length / 2 / SQUADS_IN_A_STRIP_ROW);
  const style = { "--shape": grid.width / grid.height, "--strip-rows": stripRows };
  const box = html("div", { class: "field", style }, drawing);
  return table.map(box, hex && `.ground [data-hex="${hex}"]`);
}

/** Where the player must look to answer the question, or else where a squad has just acted.
 * @param {Table} table */
function focalHex(table) {
  const { view, events } = table;
  const lit = destinations(table);
  const asked = destination(view) ?? inHand(table)?.hexes[0] ?? lit[lit.length >> 1]?.to;
  const latest = events.findLast((event) => "squad" in event);
  return asked ?? view.squads[latest?.squad]?.hexes[0];
}
