/** The keys of what can be clicked, and the clicks that give each command. */

/** @import { Facing, Table, View } from "./view.js" */

export const keys = {
  hex: (/** @type {string} */ hex) => `hex:${hex}`,
  squad: (/** @type {number} */ id) => `squad:${id}`,
  facing: (/** @type {Facing} */ facing) => `facing:${facing}`,
  skill: (/** @type {string} */ name) => `skill:${name}`,
  spell: (/** @type {string} */ name) => `spell:${name}`,
  ground: "ground",
};

/** One click on a squad only ever looks at it. @param {Json} command */
export function isTentative({ type }) {
  return ["SelectSquad", "Withdraw", "Dispel"].includes(type);
}

/** @param {Json} command */
export function hasPreview({ type }) {
  return ["SelectSquad", "Charge", "Shoot", "Fight"].includes(type);
}

/**
 * What a slip would make costly takes a second click in the same place: a run, which gives up the
 * turn's attacks, and a walk on to the squad itself.
 * @param {Json} command @param {View} view @returns {string[][]}
 */
export function paths({ type, to, squad, target, facing, skill, spell }, view) {
  switch (type) {
    case "Deploy":
      return [[keys.hex(to)]];
    case "Walk": {
      const occupied = view.squads.some(({ hexes }) => hexes.includes(to));
      return [occupied ? [keys.hex(to), keys.hex(to)] : [keys.hex(to)]];
    }
    case "Run":
      return [[keys.hex(to), keys.hex(to)]];
    case "Charge":
      return [[keys.squad(target), keys.hex(to)]];
    case "StepTo":
      return [[keys.hex(to), keys.facing(facing)]];
    case "Face":
      return [[keys.facing(facing)]];
    case "SelectSquad":
    case "Withdraw":
    case "Dispel":
      return [[keys.squad(squad)]];
    case "Shoot":
    case "Fight":
      return [[keys.squad(squad), keys.squad(target)]];
    case "UseSkill":
      return [[keys.skill(skill), keys.squad(target)]];
    case "Cast":
      return [[keys.squad(squad), keys.spell(spell), keys.squad(target)]];
    default:
      return [];
  }
}

/** The squad that the present question or the first click is about, if any. @param {Table} table */
export function inHand({ view, chosen }) {
  const asked = view.ending ? null : (view.dying ?? view.task);
  return view.squads.find(({ id }) => (asked ? id === asked.squad : keys.squad(id) === chosen[0]));
}
