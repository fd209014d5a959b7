/** What the page says before a wasted phase, and of what cannot be clicked. */

import { keys } from "./paths.js";

/** @import { View } from "./view.js" */

/** @param {Json} command @param {{view: View, legal: Json[]}} asked */
export function caution({ type }, { view, legal }) {
  const teams = view.groups.filter(({ seat, team }) => team && seat === view.seat);
  const mayMove = (/** @type {{id: number}} */ { id }) =>
    legal.some((command) => command.type === "MoveGroup" && command.group === id);
  if (type === "EndPhase" && view.phase === "miners" && teams.length && teams.every(mayMove))
    return "Every one of your miner teams can still move.";
}

/** @param {string} key @param {{view: View, chosen: string[]}} table */
export function obstacle(key, { view, chosen }) {
  const { own, seat } = view;
  if (!own || seat === null) return undefined;
  const { gold } = view.clans[seat];
  const [, price = 0] =
    Object.entries(own.build_costs).find(([kind]) => keys.build(kind) === key) ??
    Object.entries(own.recruit_costs).find(([kind]) => keys.recruit(kind) === key) ??
    [];
  if (price > gold) return `it costs ${price} gold, and you have ${gold}.`;
  const group = view.groups.find(({ id }) => keys.group(id) === key);
  if (group?.seat !== seat || chosen.length || view.battle) return undefined;
  const phase = group.team ? "miners" : "army";
  return view.phase === phase ? "it has no move left." : `it moves in the ${phase} phase.`;
}
