/** A squad on the field: one body over all its hexes, with a dot for each piece. */

import { svg } from "../../toolkit.js";
import { at, body } from "./geometry.js";
import { emblem } from "./icons.js";
import { hasMoved } from "./news.js";
import { inHand, keys } from "./paths.js";
import { terrainAt, tile } from "./terrain.js";
import { called, described, tag } from "./words.js";

/** @import { Grid } from "./geometry.js" */
/** @import { SquadView, Table, Terrain } from "./view.js" */
/** @typedef {(squad: SquadView) => void} Inspect Shows a squad's profile on the card. */

const BODY_RADIUS = 18;
const DOT_PITCH = 5;

/** @param {Table} table @param {Grid} grid @param {SquadView} squad @param {Inspect} inspect */
export function token(table, grid, squad, inspect) {
  const { view } = table;
  const { profile } = view.profiles[squad.profile];
  const centres = squad.hexes.map((hex) => grid.centre(hex));
  const d = body(BODY_RADIUS, centres);
  const posts = centres.map((centre, index) =>
    svg(
      "g",
      { class: "post", transform: at(centre), "data-hex": squad.hexes[index] },
      index
        ? emblem(profile, "translate(0 -2) scale(1.15)")
        : emblem(profile, "translate(0 3) scale(.85)"),
      dots(squad.stacks[index] ?? 0),
      footing(terrainAt(view, squad.hexes[index])),
      index === 0 && leadMarks(squad),
    ),
  );
  const layers = ["rim", "cloth"].map((layer) => svg("path", { class: layer, d }));
  const element = svg(
    "g",
    {
      class: [
        `squad seat-${squad.seat}`,
        squad === inHand(table) ? "in-hand" : squad.acted && "acted",
        hasMoved(table, squad.id) && "moved",
      ],
      "data-squad": squad.id,
    },
    svg("path", { class: "halo", d }),
    table.piece(svg("g", {}, layers, posts), {
      id: keys.squad(squad.id),
      at: squad.hexes[0],
      state: `${squad.hexes} ${squad.pieces} ${squad.wounds} ${squad.charms.length}`,
    }),
  );
  table.explain(inspectable(element, squad, inspect), described(view, squad));
  const health = squad.wounds > 0 ? `: ${squad.health} health left` : "";
  return table.pick(element, keys.squad(squad.id), `${called(squad)}${health}`);
}

/**
 * Pointing at the element, or focusing it, shows the squad on the card.
 * @template {Element} E
 * @param {E} element @param {SquadView} squad @param {Inspect} inspect
 */
export function inspectable(element, squad, inspect) {
  for (const type of ["pointerenter", "focus"])
    element.addEventListener(type, () => inspect(squad));
  return element;
}

/** @param {number} pieces */
function dots(pieces) {
  return Array.from({ length: pieces }, (_, index) =>
    svg("circle", { class: "piece", cx: (index - (pieces - 1) / 2) * DOT_PITCH, cy: 13, r: 1.9 }),
  );
}

/** The squad hides its ground, so any but open ground is repeated in small. @param {Terrain} terrain */
function footing(terrain) {
  const placed = { class: "footing", transform: "translate(-14 3) scale(.28)" };
  return terrain.name !== "open" && svg("g", placed, tile(terrain));
}

/** The squad's tag, its wounded piece's health, and a spark if it is charmed. @param {SquadView} squad */
function leadMarks(squad) {
  return [
    svg("text", { class: "name", y: -10 }, tag(squad)),
    squad.wounds > 0 &&
      svg(
        "g",
        { class: "wounded", transform: "translate(14 3)" },
        svg("circle", { r: 6.5 }),
        // The space keeps the tag and the health from being read as one number.
        svg("text", {}, ` ${squad.health}`),
      ),
    squad.charms.length > 0 &&
      svg("path", { class: "charm", d: "M16-19l2 4l4 2l-4 2l-2 4l-2-4l-4-2l4-2Z" }),
  ];
}
