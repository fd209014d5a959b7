/** What the latest events did, for showing beside the pieces that they touched. */

import { lately } from "../../toolkit.js";
import { bonusText, fighterName } from "./words.js";

/** @typedef {{text: string, good: boolean}} Change */

const recent = (/** @type {Json[]} */ events) => lately(events, "TurnBegan");

/** @param {Json[]} events @param {number} id @returns {Change[]} */
export function changesTo(events, id) {
  return recent(events)
    .filter((event) => event.fighter?.id === id)
    .flatMap((each) => change(each) ?? []);
}

/** @param {Json} event @returns {Change | null} */
function change({ type, amount, bonus }) {
  switch (type) {
    case "FighterArrived":
      return { text: "new", good: true };
    case "FighterStruck":
    case "FighterDamaged":
      return amount ? { text: `−${amount} HP`, good: false } : { text: "unhurt", good: true };
    case "FighterHealed":
      return { text: `+${amount} HP`, good: true };
    case "FighterDrained":
      return { text: `−${amount} EG`, good: false };
    case "FighterRecharged":
      return { text: `+${amount} EG`, good: true };
    case "FighterBoosted":
      return { text: bonusText(bonus), good: bonus.amount > 0 };
    default:
      return null;
  }
}

const FATES = new Map([
  ["FighterDestroyed", "is destroyed"],
  ["FighterDismissed", "returns to the hand"],
]);

/** A sentence for each fighter that left a seat's field. @param {Json[]} events @param {number} seat */
export function departures(events, seat) {
  return recent(events)
    .filter(({ type, fighter }) => FATES.has(type) && fighter.seat === seat)
    .map(({ type, fighter }) => `${fighterName(fighter)} ${FATES.get(type)}`);
}

/** @param {Json[]} events @param {number} seat */
export function shieldsBroken(events, seat) {
  return recent(events)
    .filter((event) => event.type === "ShieldsDestroyed" && event.seat === seat)
    .flatMap((event) => event.cards).length;
}
