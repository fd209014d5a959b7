/** What is drawn over the squads and takes no clicks: sight, engagements and the latest blows. */

import { svg } from "../../toolkit.js";
import { at, heading, midway, toward, xy } from "./geometry.js";
import { blows, damageTo } from "./news.js";

/** @import { Grid } from "./geometry.js" */
/** @import { Table, View } from "./view.js" */

const SWORDS = "M-4 4L4-4M4 4L-4-4M-4.5 1.5L-1.5 4.5M4.5 1.5L1.5 4.5";

/** @param {Table} table @param {Grid} grid */
export function marks(table, grid) {
  const { view, candidates, chosen } = table;
  const aims = candidates.filter(
    ({ type }) => type === "Shoot" || (type === "Cast" && chosen.length > 1),
  );
  return svg(
    "g",
    { class: "marks", "aria-hidden": "true" },
    blows(table).map((blow) => arrow(view, grid, blow, "blow")),
    aims.map((aim) => arrow(view, grid, aim, chosen.length ? "sight" : "sight faint")),
    engagements(view, grid),
    damage(table, grid),
    confirmation(table, grid),
  );
}

/**
 * An arrow from a squad to its target. It is curved so that nobody takes it for the line of fire.
 * @param {View} view @param {Grid} grid @param {{squad: number, target: number}} aim
 * @param {string} kind
 */
function arrow(view, grid, { squad, target }, kind) {
  const [from, to] = [view.squads[squad], view.squads[target]];
  if (from === to || !from.hexes.length || !to.hexes.length) return null;
  const [start, end] = grid.closest(from.hexes, to.hexes);
  const bend = toward(midway(start, end), heading(start, end) - 90, 22);
  const [tail, tip] = [start, end].map((point) => toward(point, heading(point, bend), 16));
  const [left, right] = [-28, 28].map((turn) => toward(tip, heading(tip, bend) + turn, 9));
  return svg(
    "g",
    { class: `arrow ${kind} seat-${from.seat}`, "data-aim": `${squad} ${target}` },
    svg("path", { class: "shaft", d: `M${xy(tail)}Q${xy(bend)} ${xy(tip)}` }),
    svg("path", { d: `M${xy(left)}L${xy(tip)}L${xy(right)}` }),
  );
}

/** @param {View} view @param {Grid} grid */
function engagements({ squads }, grid) {
  return squads.flatMap((squad) =>
    squad.engaged
      .filter((foe) => foe > squad.id)
      .map((foe) => {
        const [one, other] = grid.closest(squad.hexes, squads[foe].hexes);
        return svg(
          "g",
          { class: "engagement", transform: at(midway(one, other)) },
          svg("circle", { r: 7.5 }),
          svg("path", { d: SWORDS }),
        );
      }),
  );
}

/** @param {Table} table @param {Grid} grid */
function damage(table, grid) {
  return table.view.squads.map(({ id, hexes }) => {
    const total = damageTo(table, id);
    if (!total || !hexes.length) return null;
    const { x, y } = grid.centre(hexes[0]);
    const text = svg("text", { class: "damage", x, y: y - 26 }, `−${total}`);
    return table.piece(text, { id: `damage ${id} ${total}` });
  });
}

/** The prompt for a command that waits for its second click. @param {Table} table @param {Grid} grid */
function confirmation(table, grid) {
  const { type, to } = (table.chosen.length > 0 && table.candidates[0]) || {};
  if (type !== "Walk" && type !== "Run") return null;
  const { x, y } = grid.centre(to);
  const half = 74;
  const place = { x: Math.min(Math.max(x, half), grid.width - half), y: y - 36 };
  return svg(
    "g",
    { class: "confirmation", transform: at(place) },
    svg("rect", { x: -half, y: -11, width: 2 * half, height: 22, rx: 11 }),
    svg("text", {}, `Again to ${type.toLowerCase()}`),
  );
}
