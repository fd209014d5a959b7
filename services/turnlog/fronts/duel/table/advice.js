/** What the page says before a wasted turn, and of what cannot be clicked. */

import { keys } from "./paths.js";

/** @import { View } from "./view.js" */

/** @param {Json} command @param {{view: View, legal: Json[]}} asked */
export function caution({ type }, { view, legal }) {
  const { tapped, field } = view.sides[view.to_move];
  const isUnused = !tapped.length && !field.some((fighter) => fighter.tapped);
  const may = (/** @type {string} */ kind) => legal.some((command) => command.type === kind);
  if (type !== "EndTurn" || !isUnused) return undefined;
  if (may("PlaceEnergy")) return "You have placed no energy, tapped none, and made no attack.";
}

/** @param {string} key @param {{view: View, chosen: string[]}} table */
export function obstacle(key, { view, chosen }) {
  if (view.pending.length) return "only a secret can answer this.";
  const { field, hand } = view.sides[view.to_move];
  if (field.some(({ id, tapped }) => tapped && keys.fighter(id) === key)) return "it is tapped.";
  const held = hand?.find((card) => keys.hand(card) === (chosen[0] ?? key));
  if (!held) return undefined;
  const { cost, types } = view.cards[held];
  return `${held} needs ${cost} of tapped ${types.join(" or ")} energy, and a place that suits it.`;
}
