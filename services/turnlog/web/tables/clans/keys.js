/** The keys of what can be clicked, and the clicks that give each command. */

/** @import { Cell } from "./view.js" */

export const UPGRADE = "upgrade";

export const cellKey = (/** @type {Cell} */ cell) => `cell:${cell}`;
export const groupKey = (/** @type {number} */ id) => `group:${id}`;
export const soldierKey = (/** @type {number} */ id) => `soldier:${id}`;
export const buildKey = (/** @type {string} */ kind) => `build:${kind}`;
export const recruitKey = (/** @type {string} */ kind) => `recruit:${kind}`;

/** Whatever costs gold takes two clicks. @param {Json} command @returns {string[][]} */
export function paths(command) {
  switch (command.type) {
    case "MoveGroup":
      return [[groupKey(command.group), cellKey(command.to)]];
    case "Build":
      return eitherWay(buildKey(command.building), cellKey(command.cell));
    case "Upgrade":
      return eitherWay(UPGRADE, cellKey(command.cell));
    case "Recruit":
      return eitherWay(recruitKey(command.soldier), cellKey(command.barracks));
    case "Strike":
    case "Heal":
      return [[soldierKey(command.target)]];
    default:
      return [];
  }
}

/** The keys in the commands that the clicks so far allow. None before the first click.
 * @param {Table} table */
export function keysInHand({ chosen, candidates }) {
  return new Set(chosen.length ? candidates.flatMap(paths).flat() : []);
}

/** @param {string} one @param {string} other */
function eitherWay(one, other) {
  return [
    [one, other],
    [other, one],
  ];
}
