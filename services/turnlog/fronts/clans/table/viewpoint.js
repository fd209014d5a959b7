/** Which way up the map lies, and which part of it a small screen shows. */

import { keys } from "./paths.js";
import { spot } from "./words.js";

/** @import { Table, View } from "./view.js" */

/**
 * The numbers of the rows from the top, and of the columns from the left. The map is turned round
 * where that brings the viewer's fortress to the near edge.
 * @param {View} view
 */
export function lines({ seat, clans, size }) {
  const numbers = [...Array(size).keys()];
  return seat !== null && clans[seat].fortress[0] < size / 2 ? numbers.reverse() : numbers;
}

/** A selector for the tile that the map follows: a battle, the chosen piece, the latest news, or home.
 * @param {Table} table */
export function subject({ view, seat, chosen, events }) {
  const picked = view.groups.find(({ id }) => keys.group(id) === chosen[0]);
  const latest = events.findLast((event) => event.type === "GroupMoved" || event.cell);
  const cell = view.battle?.cell ?? picked?.cell ?? latest?.cell ?? latest?.path.at(-1);
  return `[data-cell="${spot(cell ?? view.clans[seat ?? view.to_move].fortress)}"]`;
}
