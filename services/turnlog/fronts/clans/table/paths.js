/** The keys of what can be clicked, and the clicks that give each command. */

import { inAnyOrder } from "../../toolkit.js";

/** @import { Cell, Table } from "./view.js" */

export const keys = {
  cell: (/** @type {Cell} */ cell) => `cell:${cell}`,
  group: (/** @type {number} */ id) => `group:${id}`,
  soldier: (/** @type {number} */ id) => `soldier:${id}`,
  build: (/** @type {string} */ kind) => `build:${kind}`,
  recruit: (/** @type {string} */ kind) => `recruit:${kind}`,
  upgrade: "upgrade",
};

/** Whatever costs gold takes two clicks. @param {Json} command @returns {string[][]} */
export function paths(command) {
  switch (command.type) {
    case "MoveGroup":
      return [[keys.group(command.group), keys.cell(command.to)]];
    case "Build":
      return inAnyOrder([keys.build(command.building), keys.cell(command.cell)]);
    case "Upgrade":
      return inAnyOrder([keys.upgrade, keys.cell(command.cell)]);
    case "Recruit":
      return inAnyOrder([keys.recruit(command.soldier), keys.cell(command.barracks)]);
    case "Strike":
    case "Heal":
      return [[keys.soldier(command.target)]];
    default:
      return [];
  }
}

/** The keys in the commands that the clicks so far allow. None before the first click.
 * @param {Table} table */
export function keysInHand({ chosen, candidates }) {
  return new Set(chosen.length ? candidates.flatMap(paths).flat() : []);
}
