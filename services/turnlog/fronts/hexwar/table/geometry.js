/** Where hexes lie in the drawing, which is turned so that the near seat's edge is at the bottom. */

/** @import { Facing, View } from "./view.js" */
/** @typedef {{x: number, y: number}} Point */

/** From one hex's centre to its neighbour's. */
const PITCH = 42;
/** From a hex's centre to its corners. */
export const RADIUS = PITCH / Math.sqrt(3);
/** Room round the field for coordinates, and for the facings of a squad on its rim. */
const MARGIN = 26;
const FIRST_COLUMN = "A".charCodeAt(0);

/** @type {Facing[]} Clockwise. */
const FACINGS = ["east", "south-east", "south-west", "west", "north-west", "north-east"];

/** Columns and rows count from 0. @param {number} column @param {number} row */
export function named(column, row) {
  return `${String.fromCharCode(FIRST_COLUMN + column)}${row + 1}`;
}

/** The column and row of a hex, from its name, such as "E5". @param {string} hex */
export function located(hex) {
  return { column: hex.charCodeAt(0) - FIRST_COLUMN, row: Number(hex.slice(1)) - 1 };
}

export class Grid {
  /** @param {View["map"]} map @param {number} near */
  constructor(map, near) {
    this.columns = map.rows[0].length;
    this.rows = map.rows.length;
    this.northIsUp = near === 1;
    this.width = (this.columns + 0.5) * PITCH + 2 * MARGIN;
    this.height = (1.5 * this.rows + 0.5) * RADIUS + 2 * MARGIN;
  }

  /** The centre of a place, on the map or off it. @param {number} column @param {number} row */
  point(column, row) {
    const x = MARGIN + (column + (row % 2 === 1 ? 1 : 0.5)) * PITCH;
    const y = MARGIN + (1.5 * row + 1) * RADIUS;
    return this.northIsUp ? { x, y } : { x: this.width - x, y: this.height - y };
  }

  /** @param {string} hex */
  centre(hex) {
    const { column, row } = located(hex);
    return this.point(column, row);
  }

  /** In degrees, clockwise from the right of the drawing. @param {Facing} facing */
  bearing(facing) {
    return 60 * FACINGS.indexOf(facing) + (this.northIsUp ? 0 : 180);
  }

  /** The centres of the closest pair of hexes, one from each group.
   * @param {string[]} these @param {string[]} those */
  closest(these, those) {
    return these
      .flatMap((one) => those.map((other) => [this.centre(one), this.centre(other)]))
      .reduce((best, pair) => (apart(pair[0], pair[1]) < apart(best[0], best[1]) ? pair : best));
  }
}

/** @param {Point} one @param {Point} other */
function apart(one, other) {
  return Math.hypot(other.x - one.x, other.y - one.y);
}

/** @param {Point} one @param {Point} other */
export function midway(one, other) {
  return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 };
}

/** In degrees. @param {Point} from @param {Point} to */
export function heading(from, to) {
  return (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
}

/** @param {Point} from @param {number} degrees @param {number} length */
export function toward(from, degrees, length) {
  const angle = (degrees * Math.PI) / 180;
  return { x: from.x + length * Math.cos(angle), y: from.y + length * Math.sin(angle) };
}

/** A point as SVG's attributes write it. @param {Point} point */
export function xy({ x, y }) {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

/** @param {Point} point */
export function at(point) {
  return `translate(${xy(point)})`;
}

/** @param {Point[]} corners */
function polygon(corners) {
  return `M${corners.map(xy).join("L")}Z`;
}

/** @param {number} radius @param {Point} centre */
export function hexagon(radius, centre = { x: 0, y: 0 }) {
  return polygon([30, 90, 150, 210, 270, 330].map((degrees) => toward(centre, degrees, radius)));
}

/** Shrunken hexagons, with a bridge between neighbours so that they read as one body.
 * @param {number} radius @param {Point[]} centres */
export function body(radius, centres) {
  /** @param {Point} from @param {Point} to */
  const side = (from, to) =>
    [-30, 30].map((turn) => toward(from, heading(from, to) + turn, radius));
  const bridges = centres.flatMap((one, index) =>
    centres
      .slice(0, index)
      .filter((other) => apart(one, other) < 1.5 * PITCH)
      .map((other) => polygon([...side(one, other), ...side(other, one)])),
  );
  return [...centres.map((centre) => hexagon(radius, centre)), ...bridges].join("");
}
