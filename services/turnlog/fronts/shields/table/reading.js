/** Looking things up in the view. */

/** @import { SpaceView, View } from "./view.js" */

/** The far seat and the near one. A spectator sees the board as the book draws it.
 * @param {View} view */
export function sides(view) {
  const near = view.seat ?? 1;
  return [1 - near, near];
}

/** The stronghold that a seat's Guardian stands behind. @param {View} view @param {number} seat */
export function gate(view, seat) {
  const strongholds = view.board.filter(({ kind, home }) => kind === "stronghold" && home === seat);
  return /** @type {SpaceView} */ (strongholds[1]);
}

/** @param {View} view @param {string[]} names */
export function vitality(view, names) {
  return names.reduce((sum, name) => sum + view.cards[name].number, 0);
}
