/** Cells and cards in words, under the names that the match's own sentences use. */

import { lines } from "../../toolkit.js";

/** @import { Cell, Face, TileView } from "./view.js" */

/** In the order of a card's numbers. @type {Face["walls"]} */
export const SIDES = ["top", "right", "bottom", "left"];

const SACRIFICE_LEVEL = 4;

/** @param {Face} card */
export const needsSacrifice = (card) => card.level >= SACRIFICE_LEVEL;

/** @param {number} column */
export const columnName = (column) => String.fromCharCode("A".charCodeAt(0) + column);

/** [0, 2] is C1. @param {Cell} cell */
export const cellName = ([row, column]) => `${columnName(column)}${row + 1}`;

/** Its sides and abilities, as in "5-2-7-1 Spy". @param {Face} card */
export function summary(card) {
  const abilities = card.abilities.map((ability) => ability.type).join(" + ");
  return `${card.sides.join("-")} ${abilities}`.trimEnd();
}

/** @param {Face} card @param {number} number Its place in the hand, from 1. */
export function aboutHeld(card, number) {
  return lines(
    `Card ${number}: level ${card.level}, sum ${card.sum}.`,
    needsSacrifice(card) && "Needs a sacrifice: it replaces a card in your colour.",
    card.text,
    sides(card, card.sides),
  );
}

/** @param {TileView} tile @param {string[]} names */
export function aboutTile(tile, names) {
  const { card, owner, played_by: player } = tile;
  const what = card ? `level ${card.level}` : "a Spy";
  const origin = player === owner ? "" : `, played by ${names[player]}`;
  const counters = Object.entries(tile.counters).map(([kind, left]) => `${kind} ${left}`);
  return lines(
    `${cellName(tile.cell)}: ${what}, in the colour of ${names[owner]}${origin}.`,
    card?.text,
    tile.face_down && "Until it turns over and fights, it cannot be flipped and scores nothing.",
    counters.length > 0 && `Rounds to go: ${counters.join(", ")}.`,
    card && sides(card, tile.values ?? card.sides),
  );
}

/** @param {Face} card @param {number[]} values */
function sides(card, values) {
  const told = SIDES.map((side, index) => {
    const [value, printed] = [values[index], card.sides[index]];
    return value === printed ? `${side} ${value}` : `${side} ${value} (printed ${printed})`;
  });
  return `Sides: ${told.join(", ")}.`;
}
