/** The table of clans: the map, any battle over it, and the turn, clans and orders beside it. */

import { html } from "../dom.js";
import { battle } from "./clans/battle.js";
import { map } from "./clans/map.js";
import { omen } from "./clans/news.js";
import { orders } from "./clans/orders.js";
import { standings } from "./clans/standings.js";
import { track } from "./clans/track.js";

export { paths } from "./clans/paths.js";

/** @import { Table } from "./clans/view.js" */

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
      html("div", { class: "desk" }, omen(table), orders(table)),
      standings(table),
    ),
  );
}
