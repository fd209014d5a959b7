/** The keys of what can be clicked, and the clicks that give each command. */

/** @import { Cell } from "./view.js" */

export const EXCHANGE = "exchange";

/** @param {string} id */
export const cardKey = (id) => `card:${id}`;

/** @param {Cell} cell */
export const cellKey = ([row, column]) => `cell:${row},${column}`;

/** @param {Json} command @returns {string[][]} */
export function paths(command) {
  switch (command.type) {
    case "PlaceCard":
      return [[cardKey(command.card), cellKey(command.cell)]];
    case "ExchangeCards":
      return orders(command.cards.map(cardKey)).map((cards) => [EXCHANGE, ...cards]);
    default:
      return [];
  }
}

/** Every order in which these can be clicked. @param {string[]} keys @returns {string[][]} */
function orders(keys) {
  if (keys.length < 2) return [keys];
  return keys.flatMap((first, index) =>
    orders(keys.toSpliced(index, 1)).map((rest) => [first, ...rest]),
  );
}
