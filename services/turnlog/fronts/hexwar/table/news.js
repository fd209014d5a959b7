/** What has just happened to the squads, read from the events. */

import { lately } from "../../toolkit.js";

/** @import { Table } from "./view.js" */

const BLOWS = ["ShotDeclared", "ChargeStruck", "MeleeDeclared", "SpellCast"];

/** @param {Table} table @param {string[]} types */
function recent({ events }, types) {
  return lately(events, "TurnBegan").filter(({ type }) => types.includes(type));
}

/** @param {Table} table @returns {{squad: number, target: number}[]} */
export function blows(table) {
  return recent(table, BLOWS);
}

/** @param {Table} table @param {number} id */
export function hasMoved(table, id) {
  return recent(table, ["SquadMoved"]).some(({ squad }) => squad === id);
}

/** @param {Table} table @param {number} id @returns {number} */
export function damageTo(table, id) {
  const taken = recent(table, ["DamageTaken"]).filter(({ squad }) => squad === id);
  return taken.reduce((sum, { damage }) => sum + damage, 0);
}
