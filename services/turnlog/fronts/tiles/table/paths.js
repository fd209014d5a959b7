/** The keys of what can be clicked, and the clicks that give each command. */

import { inAnyOrder } from "../../toolkit.js";

/** @import { Cell } from "./view.js" */

export const keys = {
  card: (/** @type {string} */ id) => `card:${id}`,
  cell: (/** @type {Cell} */ cell) => `cell:${cell}`,
  exchange: "exchange",
};

/** @param {Json} command @returns {string[][]} */
export function paths(command) {
  switch (command.type) {
    case "PlaceCard":
      return [[keys.card(command.card), keys.cell(command.cell)]];
    case "ExchangeCards":
      return inAnyOrder(command.cards.map(keys.card)).map((cards) => [keys.exchange, ...cards]);
    default:
      return [];
  }
}

/** @param {Json} command */
export function hasPreview({ type }) {
  return type === "PlaceCard";
}
