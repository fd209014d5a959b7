/** The pictures, on a grid of 24 and in the colour of the text around them. */

import { picture, svg } from "../../toolkit.js";

const CROSSBOW = {
  fill: "M12 1l3 5H9z",
  line: "M12 5v17M3 13q9-11 18 0M3 13l9 4 9-4",
};
const AXE = {
  fill: "M11 6Q7 6 5 2q-6 7 0 14 2-4 6-4zM13 6q4 0 6-4 6 7 0 14-2-4-6-4z",
  line: "M12 3v19",
};
const COG = {
  line: "M12 6a6 6 0 1 0 .01 0M12 7.5a4.5 4.5 0 1 0 .01 0",
  fill: "M10 2h4v4h-4zM10 18h4v4h-4zM2 10h4v4H2zM18 10h4v4h-4zM3.5 6.3l2.8-2.8 3 3-2.8 2.8zM14.7 17.5l2.8-2.8 3 3-2.8 2.8zM17.7 3.5l2.8 2.8-3 3-2.8-2.8zM6.5 14.7l2.8 2.8-3 3-2.8-2.8z",
};
const CROSS = { fill: "M9 3h6v6h6v6h-6v6H9v-6H3V9h6z" };

/** A hall bears the sign of the soldier that it unlocks.
 * @satisfies {Record<string, {fill?: string, line?: string}>} */
const ICONS = {
  fog: { line: "M3 9q3-3 6 0t6 0M9 15q3-3 6 0t6 0" },
  empty: { line: "M6 18l-1-3M8 18l1-4M17 9l-1-2M19 9l1-3" },
  deposit: { fill: "M2 19l2-5 5-1 3 4-2 4H4zM13 21l1-6 5-2 3 4-1 4zM8 10l2-5 5-1 3 4-3 4-4 1z" },
  foundation: { fill: "M3 3h8v4H7v4H3zM13 3h8v8h-4V7h-4zM3 13h4v4h4v4H3zM17 13h4v8h-8v-4h4z" },
  mine: { fill: "M0 21 6 7l3 2 5-6 10 18h-7v-8H7v8zM8.5 16h7l-1 4h-5z" },
  fortress: { fill: "M2 22V6h2v2h2V6h2v5h1V3h2v2h2V3h2v8h1V6h2v2h2V6h2v16h-7v-4a3 3 0 0 0-6 0v4z" },
  barracks: { fill: "M1 21 12 7l11 14h-8l-3-6-3 6zM12 1l7 2-7 3z", line: "M12 2v6" },
  inn: { fill: "M4 9h12v12H4zM4 8q-2-5 3-4 3-4 6 0 5-1 3 4z", line: "M16 11h4v6h-4" },
  crossbow_hall: CROSSBOW,
  berserker_hall: AXE,
  workshop: COG,
  forge: { fill: "M1 6h22v3l-7 3v4l4 2v2H6v-2l4-2v-4Q3 12 1 6z" },
  infirmary: CROSS,
  miner: { fill: "M4 4q13-3 16 1 4 4 1 15Q18 7 4 4z", line: "M18 6 4 20" },
  warrior: { fill: "M12 1l3 4v10H9V5z", line: "M6 16h12M12 16v6" },
  crossbowman: CROSSBOW,
  berserker: AXE,
  engineer: COG,
  priest: CROSS,
  battle: { line: "M3 3l17 17M21 3 4 20M14 19l5-5M5 14l5 5" },
  upgrade: { line: "M5 12l7-7 7 7M5 20l7-7 7 7" },
  gold: { fill: "M12 7l4 5-4 5-4-5z", line: "M12 3a9 9 0 1 0 .01 0" },
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return picture(
    "icon",
    "0 0 24 24",
    Object.entries(ICONS[name]).map(([paint, d]) => svg("path", { class: paint, d })),
  );
}
