/** The table of clans: the map, any battle over it, and the turn, clans and orders beside it. */

import { html } from "../../toolkit.js";
import { battle } from "./battle.js";
import { map } from "./map.js";
import { omen } from "./news.js";
import { orders } from "./orders.js";
import { standings } from "./standings.js";
import { track } from "./track.js";

export { caution, obstacle } from "./advice.js";
export { paths } from "./paths.js";

/** @import { Table } from "./view.js" */

export const primer = [
  "Miners: click a team, then a lit tile. The fog hides gold and foundations, and a mine pays every turn.",
  "Buildings: click a building, then one of your foundations. Soldiers need a Barracks and an Inn.",
  "Army: recruit one soldier and move your squads. Move onto an enemy to fight.",
  "End your turn with a squad in a rival's fortress to put it out. If the turns run out, points decide.",
];

/** @param {Table} table */
export function render(table) {
  return html(
    "div",
    { class: "clans" },
    html(
      "div",
      { class: "layout" },
      track(table),
      battle(table),
      map(table),
      html("div", { class: "sidebar" }, omen(table), orders(table)),
      standings(table),
    ),
  );
}
