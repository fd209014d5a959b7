/** Why a cell cannot take the card in hand. */

import { keys } from "./paths.js";
import { cellName, needsSacrifice } from "./words.js";

/** @import { View } from "./view.js" */

/** @param {string} key @param {{view: View, chosen: string[]}} table */
export function obstacle(key, { view, chosen }) {
  const card = view.hand.find(({ id }) => keys.card(id) === chosen[0]);
  if (!card || !key.startsWith("cell:")) return undefined;
  const tile = view.board.find(({ cell }) => keys.cell(cell) === key);
  if (!needsSacrifice(card) && tile) return "a card of level 1 to 3 needs an empty cell.";
  if (needsSacrifice(card) && tile?.owner !== view.seat)
    return "a card of level 4 or 5 must replace one in your colour.";
  if (tile?.face_down) return "a face-down Spy cannot be sacrificed.";
  if (view.pull.length)
    return `a Magnet pulls your card to ${view.pull.map(cellName).join(" or ")}.`;
}
