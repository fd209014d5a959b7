/** What the page says before an attack or a wasted phase, and of what cannot be clicked. */

import { counted } from "../../toolkit.js";
import { inHand, keys } from "./paths.js";
import { called } from "./words.js";

/** @import { Table, View } from "./view.js" */

const ATTACKS = ["Shoot", "Fight", "Charge"];
const ATTACKING_PHASES = ["shooting", "melee", "magic"];

/** Names the squad that is to be deployed, since on a phone its card is out of sight.
 * @param {Table} table */
export function introduce(table) {
  const squad = table.view.phase === "deployment" && table.legal.length > 0 && inHand(table);
  if (squad) table.hint(`To deploy: ${called(squad)}, ${counted(squad.pieces, "piece")}.`);
}

/** Once an attack is begun, shows its odds against each target. @param {Table} table */
export function foretell(table) {
  const { chosen, candidates, hint } = table;
  if (!chosen.length || !candidates.some(({ type }) => ATTACKS.includes(type))) return;
  const { labels } = table;
  const odds = candidates.flatMap(({ type }, index) =>
    ATTACKS.includes(type) ? [labels[index].replace(/, ending at \w+/, "")] : [],
  );
  hint([...new Set(odds)].join("\n"));
}

/** Holding a line is a plan, so only a phase of attacks counts as wasted, or the first march.
 * @param {Json} command @param {{view: View, legal: Json[]}} asked */
export function caution({ type }, { view, legal }) {
  const matters =
    ATTACKING_PHASES.includes(view.phase) || (view.phase === "movement" && view.round === 1);
  const isUnused = !view.squads.some(({ seat, acted }) => seat === view.seat && acted);
  if (type === "EndPhase" && matters && isUnused && legal.length > 1)
    return `None of your squads has acted in the ${view.phase} phase.`;
}

/** @param {string} key @param {{view: View, chosen: string[]}} table */
export function obstacle(key, { view, chosen }) {
  const squad = view.squads.find(({ id }) => keys.squad(id) === key);
  if (!squad) return key === keys.ground ? "the squad cannot go there now." : undefined;
  if (squad.seat !== view.seat) {
    if (view.phase !== "shooting" || !chosen.length) return undefined;
    return "it is not in this squad's range and sight.";
  }
  if (view.task || chosen.length) return undefined;
  if (squad.acted) return "it has acted in this phase.";
  if (view.phase === "melee" && !squad.engaged.length) return "no enemy is in its reach.";
  if (squad.conduct) return `it ${squad.conduct} this turn.`;
  if (view.phase !== "shooting") return undefined;
  const { shot } = view.profiles[squad.profile].profile;
  return shot ? "it has no target in range and sight." : "it has nothing to shoot with.";
}
