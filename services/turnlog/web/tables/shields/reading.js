/** Looking things up in the view, and naming them as the game's sentences do. */

/** @import { Place, Space, View } from "./view.js" */

/** [0, 0] is A1, and [3, 2] is C4. @param {Space} space */
export function at([row, column]) {
  return `${"ABC"[column]}${row + 1}`;
}

/** The far seat and the near one. A spectator sees the board as the book draws it.
 * @param {View} view */
export function sides(view) {
  const near = view.seat ?? 1;
  return [1 - near, near];
}

/** The stronghold that a seat's Guardian stands behind. @param {View} view @param {number} seat */
export function gate(view, seat) {
  const strongholds = view.board.filter(({ kind, home }) => kind === "stronghold" && home === seat);
  return /** @type {Place} */ (strongholds[1]);
}

/** @param {View} view @param {string[]} names */
export function vitality(view, names) {
  return names.reduce((sum, name) => sum + view.cards[name].number, 0);
}

/** Each different name with its number of copies. @param {string[]} names */
export function tally(names) {
  /** @type {Map<string, number>} */
  const copies = new Map();
  for (const name of names) copies.set(name, (copies.get(name) ?? 0) + 1);
  return [...copies];
}

/** @param {string[]} names */
export function listed(names) {
  return tally(names)
    .map(([name, copies]) => (copies > 1 ? `${name} ×${copies}` : name))
    .join(", ");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
