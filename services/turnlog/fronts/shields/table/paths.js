/** The clicks that give each command. None takes fewer than two, so a tap to read is never a move. */

import { gate } from "./reading.js";
import { at } from "./words.js";

/** @import { Space, View } from "./view.js" */

export const keys = {
  space: (/** @type {Space} */ space) => `space:${at(space)}`,
  held: (/** @type {string} */ card) => `hand:${card}`,
  stacked: (/** @type {Space} */ space, /** @type {string} */ card) => `${at(space)}:${card}`,
  reserve: (/** @type {string} */ card) => `reserve:${card}`,
  foe: (/** @type {number} */ place) => `foe:${place}`,
  guardian: (/** @type {number} */ seat) => `guardian:${seat}`,
  stones: (/** @type {number} */ seat) => `stones:${seat}`,
  discards: (/** @type {number} */ seat) => `discards:${seat}`,
  hand: "hand",
  stay: "stay",
  clash: "clash",
};

/** @param {Json} command @param {View} view @returns {string[][]} */
export function paths(command, view) {
  const { card, space } = command;
  const seat = /** @type {number} */ (view.seat);
  switch (command.type) {
    case "TakeBack":
      return [[keys.space(space), keys.hand]];
    case "PlaceCard":
      return [[keys.held(card), keys.space(space)]];
    case "DiscardCard":
      return [[keys.held(card), keys.discards(seat)]];
    case "MoveShield": {
      const end = command.path.at(-1);
      return [[keys.space(command.origin), end ? keys.space(end) : keys.stay]];
    }
    case "AttackGuardian":
      return [[keys.space(gate(view, 1 - seat).space), keys.guardian(1 - seat)]];
    case "PickCreature":
    case "AddRanged":
      return [[keys.reserve(card), keys.clash]];
    case "PlayCard":
      return [[keys.held(card), keys.clash]];
    case "AttackSecondary":
      return [[keys.reserve(card), keys.foe(command.target)]];
    case "Retreat":
      return view.battle ? [[keys.space(view.battle.space), keys.space(space)]] : [];
    case "LayTerrain": {
      const payment = command.face_down ? [keys.stones(seat)] : [];
      return [[...payment, keys.held(card), keys.space(space)]];
    }
    case "GiveUpCreature":
      return [[keys.stacked(space, card), keys.discards(seat)]];
    default:
      return [];
  }
}
