/** The clicks that give each command. None takes fewer than two, so a tap to read is never a move. */

import { at, gate } from "./reading.js";

/** @import { Space, View } from "./types.js" */

export const KEY = {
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
      return [[KEY.space(space), KEY.hand]];
    case "PlaceCard":
      return [[KEY.held(card), KEY.space(space)]];
    case "DiscardCard":
      return [[KEY.held(card), KEY.discards(seat)]];
    case "MoveShield": {
      const end = command.path.at(-1);
      return [[KEY.space(command.origin), end ? KEY.space(end) : KEY.stay]];
    }
    case "AttackGuardian":
      return [[KEY.space(gate(view, 1 - seat).space), KEY.guardian(1 - seat)]];
    case "PickCreature":
    case "AddRanged":
      return [[KEY.reserve(card), KEY.clash]];
    case "PlayCard":
      return [[KEY.held(card), KEY.clash]];
    case "AttackSecondary":
      return [[KEY.reserve(card), KEY.foe(command.target)]];
    case "Retreat":
      return view.battle ? [[KEY.space(view.battle.space), KEY.space(space)]] : [];
    case "LayTerrain": {
      const payment = command.face_down ? [KEY.stones(seat)] : [];
      return [[...payment, KEY.held(card), KEY.space(space)]];
    }
    case "GiveUpCreature":
      return [[KEY.stacked(space, card), KEY.discards(seat)]];
    default:
      return [];
  }
}
