/** The keys of what can be clicked, and the clicks that give each command. */

/** @import { Battle, Facing, Hex, View } from "./view.js" */

export const key = {
  hex: (/** @type {Hex} */ hex) => `hex:${hex}`,
  squad: (/** @type {number} */ id) => `squad:${id}`,
  facing: (/** @type {Facing} */ facing) => `facing:${facing}`,
  skill: (/** @type {string} */ name) => `skill:${name}`,
  spell: (/** @type {string} */ name) => `spell:${name}`,
};

/**
 * What a slip would make costly takes a second click in the same place: a run, which gives up the
 * turn's attacks; a withdrawal; and a walk on to the squad itself, where a double click lands.
 * @param {Json} command @param {View} view @returns {string[][]}
 */
export function paths({ type, to, squad, target, facing, skill, spell }, view) {
  switch (type) {
    case "Deploy":
      return [[key.hex(to)]];
    case "Walk": {
      const occupied = view.squads.some(({ hexes }) => hexes.includes(to));
      return [occupied ? [key.hex(to), key.hex(to)] : [key.hex(to)]];
    }
    case "Run":
      return [[key.hex(to), key.hex(to)]];
    case "Charge":
      return [[key.squad(target), key.hex(to)]];
    case "StepTo":
      return [[key.hex(to), key.facing(facing)]];
    case "Face":
      return [[key.facing(facing)]];
    case "SelectSquad":
    case "Dispel":
      return [[key.squad(squad)]];
    case "Withdraw":
      return [[key.squad(squad), key.squad(squad)]];
    case "Shoot":
    case "Fight":
      return [[key.squad(squad), key.squad(target)]];
    case "UseSkill":
      return [[key.skill(skill), key.squad(target)]];
    case "Cast":
      return [[key.squad(squad), key.spell(spell), key.squad(target)]];
    default:
      return [];
  }
}

/** The squad that the present question or the first click is about, if any. @param {Battle} table */
export function inHand({ view, chosen }) {
  const asked = view.ending ? null : (view.dying ?? view.task);
  return view.squads.find(({ id }) => (asked ? id === asked.squad : key.squad(id) === chosen[0]));
}
