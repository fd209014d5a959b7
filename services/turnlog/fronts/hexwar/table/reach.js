/** Lights up where the selected squad may go and how it may face, read from the legal commands. */

import { svg } from "../../toolkit.js";
import { at, body, hexagon, RADIUS, toward } from "./geometry.js";
import { keys } from "./paths.js";
import { aboutHex } from "./terrain.js";

/** @import { Grid } from "./geometry.js" */
/** @import { Facing, Table, View } from "./view.js" */

/** @type {Record<string, {verb: string, note: string}>} By the command's type. */
export const GAITS = {
  Deploy: { verb: "Deploy", note: "The squad's lead hex goes here." },
  Walk: { verb: "Walk", note: "The squad's lead hex goes here." },
  Run: { verb: "Run", note: "Click twice. The squad gives up its attacks and magic this turn." },
  Charge: { verb: "Charge", note: "The squad ends here and strikes at once." },
  StepTo: { verb: "Step", note: "The squad shifts here after its attack." },
};

const SPOT = hexagon(RADIUS - 3);
const HANDLE_RADIUS = 15;
const HANDLE_DISTANCE = 32;

/** The commands whose hex is lit. A charge's is not, until its target is chosen, and a squad that
 * is only being looked at stays uncovered. @param {Table} table */
export function destinations({ view, candidates, chosen, sequel }) {
  const taken = view.squads.flatMap(({ hexes }) => hexes);
  const lit = [
    ...candidates.filter(({ type, to }) => to && (type !== "Charge" || chosen.length)),
    ...sequel.filter(({ type, to }) => to && type !== "Charge" && !taken.includes(to)),
  ];
  return [...new Map(lit.map((command) => [command.to, command])).values()];
}

/** @param {Table} table @param {Grid} grid */
export function reach(table, grid) {
  return destinations(table).map(({ type, to }) => {
    const { verb, note } = GAITS[type];
    const placed = { class: "spot", "data-gait": type, d: SPOT, transform: at(grid.centre(to)) };
    const help = `${aboutHex(table.view, to)}\n${verb}: ${note}`;
    return table.pick(table.explain(svg("path", placed), help), keys.hex(to), `${verb}: ${to}`);
  });
}

/** A ring of handles round the lead's new hex, one for each facing.
 * @param {Table} table @param {Grid} grid */
export function facings(table, grid) {
  const { view, candidates, chosen } = table;
  const offered = candidates.filter(
    ({ type }) => type === "Face" || (type === "StepTo" && chosen.length),
  );
  const to = view.ending ? null : (destination(view) ?? offered[0]?.to);
  if (!to) return null;
  const ghost = svg("path", { class: "ghost" });
  /** @param {string[]} hexes */
  const preview = (hexes) =>
    ghost.setAttribute(
      "d",
      body(
        RADIUS - 2,
        hexes.map((hex) => grid.centre(hex)),
      ),
    );
  preview([to]);
  const handles = offered.map(({ facing }) => {
    const element = handle(table, grid, to, facing);
    for (const type of ["pointerenter", "focus"])
      element.addEventListener(type, () =>
        preview(view.footprints[/** @type {Facing} */ (facing)] ?? [to]),
      );
    return element;
  });
  return svg("g", { class: "facings" }, ghost, handles);
}

/** The handle for one facing. It holds a small footprint, since a finger cannot hover to see one.
 * @param {Table} table @param {Grid} grid @param {string} to @param {Facing} facing */
function handle(table, grid, to, facing) {
  const lead = grid.centre(to);
  const bearing = grid.bearing(facing);
  const footprint = table.view.footprints[facing];
  const sign = footprint
    ? svg(
        "g",
        { transform: `scale(.2) ${at({ x: -lead.x, y: -lead.y })}` },
        footprint.map((hex) =>
          svg("path", { class: hex === to && "lead", d: hexagon(RADIUS - 3, grid.centre(hex)) }),
        ),
      )
    : svg("path", { d: "M8 0L-5-7L-2 0L-5 7Z", transform: `rotate(${bearing})` });
  const element = svg(
    "g",
    { class: "handle", transform: at(toward(lead, bearing, HANDLE_DISTANCE)) },
    svg("circle", { r: HANDLE_RADIUS }),
    sign,
  );
  const label = footprint ? `Face ${facing}, on ${footprint.join(" ")}` : `Face ${facing}`;
  return table.pick(table.explain(element, label), keys.facing(facing), label);
}

/** The hex that a moving squad has already chosen, while it is asked how to face there.
 * @param {View} view */
export function destination({ task }) {
  return task && "to" in task ? task.to : null;
}
