/** The table's drawings: emblems on a square of 24, and scenery on a ground of 160 by 100. */

import { picture, svg } from "../../toolkit.js";

/** @import { SpaceView } from "./view.js" */

const EMBLEMS = {
  Mortal: "M21 3l-1 5-9 8 2 2-1.5 1.5-2.8-2.6L5 21l-2-2 4.1-3.7-2.6-2.8L6 11l2 2 8-9z",
  Elemental:
    "M12 1c1 5 8 8 8 14a8 8 0 0 1-16 0c0-3 2-5 3-7 .5 2 1 3 2 3 0-4 1-7 3-10zm0 12c-2 2-3 3-3 5a3 3 0 0 0 6 0c0-2-2-3-3-5z",
  External: "M1 12q11-15 22 0-11 15-22 0zm11-5a5 5 0 1 0 .01 0zm0 1q3 4 0 8-3-4 0-8z",
  shield: "M12 1q5 3 10 3 1 13-10 19Q1 17 2 4q5 0 10-3z",
  terrain: "M1 21L9 6l5 9 3-4 6 10zM18 3a2.5 2.5 0 1 0 .01 0z",
  bribe: "M8 2h8l-2 4h-4zm2 5h4q8 6 7 12-1 3-9 3t-9-3q-1-6 7-12zm2 5a3 3 0 1 0 .01 0z",
  spell: "M11 3q1 9 10 10-9 1-10 10-1-9-10-10 9-1 10-10zm8-2q0 4 4 4-4 0-4 4 0-4-4-4 4 0 4-4z",
  item: "M7 6a6 6 0 1 0 5.7 8H16v4h2v-4h2v3h3v-6H13A6 6 0 0 0 7 6zm0 3.5a2.5 2.5 0 1 1-.01 0z",
  guardian: "M2 6l6 5 4-8 4 8 6-5-2 12H4zm2 13.5h16V22H4z",
  stone: "M7 3h10l5 7-10 12L2 10z",
  arrow: "M12 3l10 11h-6v7H8v-7H2z",
};

const SCENES = new Map([
  [
    "Moor",
    {
      tint: "#4a3d52",
      shape:
        "M0 72q30-26 64-6 40-30 96 0v34H0zM20 52l-5-12 7 8 2-13 3 13 6-8-4 12zm104-6l-5-12 7 8 2-13 3 13 6-8-4 12z",
    },
  ],
  ["High Road", { tint: "#544a3a", shape: "M24 100q10-30 60-44t36-56h8q20 46-26 66T78 100z" }],
  [
    "Barley Field",
    {
      tint: "#625420",
      shape: [10, 33, 56, 79, 102, 125, 148]
        .map((x) => `M${x} 100V70q-9-12 1-34 10 22 1 34v30z`)
        .join(""),
    },
  ],
  [
    "Hot Springs",
    {
      tint: "#1d5559",
      shape: `M12 80a68 16 0 1 0 136 0 68 16 0 1 0-136 0z${[40, 78, 116]
        .map((x) => `M${x} 58q-10-10 0-20t0-20q16 10 6 20t-6 20z`)
        .join("")}`,
    },
  ],
  [
    "Standing Stones",
    {
      tint: "#3a4463",
      shape:
        "M10 100l4-46 14-4 5 50zm42 0l3-56h13l2 56zm38 0l2-56h13l3 56zM48 42l2-13 61-2 2 15zm80 58l4-38 13-6 6 44z",
    },
  ],
]);
const HILLS = { tint: "#33503a", shape: "M0 76q36-44 74-6 44-50 86-4v34H0z" };
const BARE = { tint: "#222a2c", shape: "M0 88q40-10 80-2t80-4v18H0z" };
const WALLS = {
  tint: "#2b3340",
  shape:
    "M0 100V36h8v8h7v-8h8v8h7v-8h8v30h10v-7h11v7h10v-7h22v7h10v-7h11v7h10V36h8v8h7v-8h8v8h7v-8h8v64H92V88a12 12 0 0 0-24 0v12z",
};

/** @param {keyof typeof EMBLEMS} name */
export function emblem(name) {
  return picture("emblem", "0 0 24 24", svg("path", { d: EMBLEMS[name], "fill-rule": "evenodd" }));
}

/** Terrain that has no scene of its own, as from another pack, gets hills.
 * @param {SpaceView} place */
export function scenery({ kind, terrain }) {
  const open = terrain && !terrain.face_down && SCENES.get(terrain.card ?? "");
  const { tint, shape } = kind === "stronghold" ? WALLS : terrain ? open || HILLS : BARE;
  return svg(
    "svg",
    {
      class: "scenery",
      viewBox: "0 0 160 100",
      preserveAspectRatio: "none",
      "aria-hidden": "true",
      style: { background: tint },
    },
    svg("path", { d: shape }),
  );
}
