/** What the latest move did to each cell. */

import { keys } from "./paths.js";

/** @import { Table } from "./view.js" */

const MOVES = ["CardPlaced", "CardsExchanged", "SeatPassed"];

/** @type {Record<string, string | undefined>} */
const CAPTIONS = {
  CardPlaced: "placed",
  TileFlipped: "flipped",
  SpyRevealed: "revealed",
  TraitorTurned: "turned",
  PhantomLeft: "vanished",
};

/**
 * A word for each cell that changed, by key. After a reload the events reach back to the deal,
 * so those before the latest move are left out. With no events, as in a replay, the newest card
 * is still pointed out.
 * @param {Table} table
 */
export function captions({ view, events }) {
  const words = new Map(view.board.slice(-1).map(({ cell }) => [keys.cell(cell), "newest"]));
  const latest = events.findLastIndex(({ type }) => MOVES.includes(type));
  for (const { type, cell } of events.slice(Math.max(latest, 0))) {
    const word = CAPTIONS[type];
    if (word) words.set(keys.cell(cell), word);
  }
  return words;
}
