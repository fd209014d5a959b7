/** The keys of what can be clicked, and the clicks that give each command. */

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
      return orders(command.cards.map(keys.card)).map((cards) => [keys.exchange, ...cards]);
    default:
      return [];
  }
}

/** Every order in which these can be clicked. @param {string[]} clicks @returns {string[][]} */
function orders(clicks) {
  if (clicks.length < 2) return [clicks];
  return clicks.flatMap((first, index) =>
    orders(clicks.toSpliced(index, 1)).map((rest) => [first, ...rest]),
  );
}
