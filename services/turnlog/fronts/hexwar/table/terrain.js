/** The ground: every hex with its terrain, and the coordinates round the rim. */

import { svg, titled } from "../../toolkit.js";
import { at, hexagon, located, named, RADIUS } from "./geometry.js";
import { keys } from "./paths.js";

/** @import { Grid } from "./geometry.js" */
/** @import { Table, Terrain, View } from "./view.js" */

const OUTLINE = hexagon(RADIUS);

/** @type {Record<string, string | undefined>} */
const DRAWINGS = {
  forest: "M0-17L7-3H-7ZM-9-5L-2 10H-16ZM9-5L16 10H2ZM-9 10V14M9 10V14M0-3V1",
  sea: "M-13-5q3-4 6 0q3 4 6 0q3-4 6 0M-6 7q3-4 6 0q3 4 6 0q3-4 6 0",
  wall: "M-15 11V-11H-8V-6H-4V-11H4V-6H8V-11H15V11ZM-15 0H15M-15 6H15M-6 0V6M6 0V6M0 6V11",
  crag: "M-16 11L-5-14L2-1L7-8L16 11ZM-5-14L-3-2L-7 4M2-1L5 6",
  hedge: "M-16 7Q-20-4-10-4Q-7-12 0-6Q7-12 10-4Q20-4 16 7Z",
  stakes: "M-15 9L-5-9M-15-9L-5 9M5 9L15-9M5-9L15 9M-17 0H17",
};

/** One hex of this terrain, centred on the origin. @param {Terrain} terrain */
export function tile({ name }) {
  const drawing = DRAWINGS[name];
  return svg(
    "g",
    { class: "tile", "data-terrain": name },
    svg("path", { class: "soil", d: OUTLINE }),
    drawing && svg("path", { class: "feature", d: drawing }),
  );
}

/** @param {View} view @param {string} hex */
export function terrainAt(view, hex) {
  const { column, row } = located(hex);
  return view.legend[view.map.rows[row][column]];
}

/** @param {View} view @param {string} hex */
export function aboutHex(view, hex) {
  const { name, text } = terrainAt(view, hex);
  return `${hex}. ${titled(name)}: ${text}`;
}

/** @param {Table} table @param {Grid} grid */
export function ground(table, grid) {
  const { view } = table;
  const hexes = view.map.rows.flatMap((symbols, row) =>
    [...symbols].map((_, column) => {
      const hex = named(column, row);
      const placed = { transform: at(grid.centre(hex)), "data-hex": hex };
      const element = svg("g", placed, tile(terrainAt(view, hex)));
      // No path has this key, so a click that reaches the ground is told why it does nothing.
      if (view.task) table.pick(element, keys.ground, hex);
      return table.explain(element, aboutHex(view, hex));
    }),
  );
  return svg("g", { class: "ground" }, hexes);
}

/** @param {Grid} grid */
export function coordinates(grid) {
  const { columns, rows, northIsUp, width } = grid;
  const [top, bottom] = northIsUp ? [0, rows - 1] : [rows - 1, 0];
  const letters = Array.from({ length: columns }, (_, column) => {
    const letter = named(column, 0)[0];
    return [
      svg("text", { x: grid.point(column, top).x, y: 15 }, letter),
      svg("text", { x: grid.point(column, bottom).x, y: grid.height - 15 }, letter),
    ];
  });
  const numbers = Array.from({ length: rows }, (_, row) =>
    [13, width - 13].map((x) => svg("text", { x, y: grid.point(0, row).y }, row + 1)),
  );
  const compass = svg("text", { class: "compass", x: 17, y: 15 }, northIsUp ? "N↑" : "N↓");
  return svg("g", { class: "coordinates", "aria-hidden": "true" }, letters, numbers, compass);
}
