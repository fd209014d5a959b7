/** The keys of all that can be clicked, and the clicks that give each command. */

/** @import { View } from "./view.js" */

export const keys = {
  hand: (/** @type {string} */ card) => `hand:${card}`,
  energy: (/** @type {string} */ card) => `energy:${card}`,
  secret: (/** @type {string} */ card) => `secret:${card}`,
  fighter: (/** @type {number} */ id) => `fighter:${id}`,
  move: (/** @type {number} */ id, /** @type {string} */ name) => `move:${id}:${name}`,
  /** @param {number} seat @param {"energy" | "field" | "secrets" | "terrain" | "shields"} name */
  zone: (seat, name) => `zone:${seat}:${name}`,
  /** Where an action with no target is confirmed. */
  centre: "centre",
};

/**
 * Whatever spends a card or taps a fighter takes at least two clicks.
 * @param {Json} command @param {View} view @returns {string[][]}
 */
export function paths(command, view) {
  const { card, fighter, target } = command;
  const mover = view.to_move;
  const shields = keys.zone(1 - mover, "shields");
  const aim = typeof target === "number" ? keys.fighter(target) : null;
  switch (command.type) {
    case "TapEnergy":
      return [[keys.energy(card)]];
    case "PlaceEnergy":
      return [[keys.hand(card), keys.zone(mover, "energy")]];
    case "Summon":
      return [[keys.hand(card), keys.zone(mover, "field")]];
    case "SetSecret":
      return [[keys.hand(card), keys.zone(mover, "secrets")]];
    case "LayTerrain":
      return [[keys.hand(card), keys.zone(mover, "terrain")]];
    case "CastSpell":
    case "Equip":
      return [[keys.hand(card), aim ?? keys.centre]];
    case "SpringSecret":
      return [[keys.secret(card), keys.centre]];
    case "Attack":
      return [[keys.fighter(fighter), aim ?? shields]];
    case "UseMove": {
      const unaimed = styleOf(command, view) === "status" ? keys.centre : shields;
      const path = [keys.move(fighter, command.move), aim ?? unaimed];
      return [path, [keys.fighter(fighter), ...path]];
    }
    default:
      return [];
  }
}

/** @param {Json} command */
export function hasPreview({ type }) {
  return type === "Attack" || type === "UseMove";
}

/** @param {{fighter: number, move: string}} command @param {View} view */
function styleOf({ fighter, move }, view) {
  const user = view.sides[view.to_move].field.find(({ id }) => id === fighter);
  return user && view.cards[user.card].moves.find(({ name }) => name === move)?.style;
}
