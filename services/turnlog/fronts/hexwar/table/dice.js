/** The dice tray: the latest attacks and tests, step by step. */

import { html, svg } from "../../toolkit.js";
import { latestReports } from "./reports.js";

/** @import { Report, Throw } from "./reports.js" */
/** @import { Table } from "./view.js" */

/** The pips of each face, as places in a square of three by three. */
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const HELP =
  "Each row is one throw, and its filled dice passed. The target throws for cover, forest, " +
  "shield and ward, where a pass cancels a die. The number on the right is how many dice go on.";

/** @param {Table} table */
export function diceTray(table) {
  const reports = latestReports(table);
  const tray = html(
    "section",
    { class: "tray", "data-scroll": "dice", "aria-label": "The latest dice" },
    reports.length ? reports.map(report) : html("p", { class: "quiet" }, "Dice land here."),
  );
  return table.readable(tray, HELP);
}

/** @param {Report} report */
function report({ seat, title, throws, outcome }) {
  return html(
    "article",
    { class: `report seat-${seat}` },
    html("header", {}, title),
    html("ol", {}, throws.map(row)),
    html("footer", {}, outcome),
  );
}

/** @param {Throw} thrown */
function row({ label, seat, dice, left }) {
  return html(
    "li",
    { class: `seat-${seat}` },
    html("span", { class: "step" }, label),
    html("span", { class: "dice" }, dice.map(die)),
    html("b", { class: "left" }, left),
  );
}

/** @param {Throw["dice"][number]} die */
function die({ face, passed }) {
  return svg(
    "svg",
    { class: ["die", passed && "passed"], viewBox: "0 0 16 16", role: "img", "aria-label": face },
    svg("rect", { x: 0.5, y: 0.5, width: 15, height: 15, rx: 3 }),
    PIPS[face - 1].map((place) =>
      svg("circle", { cx: 4 + 4 * (place % 3), cy: 4 + 4 * Math.floor(place / 3), r: 1.5 }),
    ),
  );
}
