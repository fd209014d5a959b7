/** The table's names for squads, which are those of the page's sentences and buttons. */

import { counted, mark } from "../../toolkit.js";

/** @import { SquadView, View } from "./view.js" */

/** @param {SquadView} squad */
export function tag(squad) {
  return `${mark(squad.seat)}${squad.id}`;
}

/** @param {SquadView} squad */
export function called(squad) {
  return `${squad.profile} ${tag(squad)}`;
}

/** A squad's wounds, engagements and charms, in short phrases.
 * @param {View} view @param {SquadView} squad */
export function condition(view, squad) {
  if (!squad.pieces) return ["gone"];
  const foes = squad.engaged.map((id) => tag(view.squads[id]));
  return [
    !squad.hexes.length && "yet to deploy",
    squad.wounds > 0 && `wounded: ${squad.health} of ${squad.health + squad.wounds} health`,
    foes.length > 0 && `fights ${foes.join(" ")}`,
    squad.conduct,
    ...squad.charms.map(
      ({ name, by, stat, turns }) =>
        `${name}: ${by > 0 ? "+" : "−"}${Math.abs(by)} ${stat}, ${counted(turns, "turn")}`,
    ),
  ].filter((phrase) => typeof phrase === "string");
}

/** @param {View} view @param {SquadView} squad */
export function described(view, squad) {
  const state = [counted(squad.pieces, "piece"), ...condition(view, squad)].join("; ");
  return `${called(squad)}: ${state}.\n${view.profiles[squad.profile].text}`;
}
