/** Cards and actions in words. Names match those in the page's sentences and buttons. */

import { lines, titled } from "../../toolkit.js";

/** @import { Action, Bonus, Face, FighterView, MoveFace, Who } from "./view.js" */

/** @type {Bonus["stat"][]} */
export const COMBAT_STATS = ["attack", "defence", "arcane", "wisdom"];

/** @param {Bonus["stat"]} stat */
export function statName(stat) {
  return stat === "hp" || stat === "eg" ? stat.toUpperCase() : titled(stat);
}

/** @param {Who | FighterView} who */
export function fighterName({ card, id }) {
  return `${card} #${id}`;
}

/** @param {Bonus} bonus */
export function bonusText({ stat, amount }) {
  return `${amount < 0 ? "−" : "+"}${Math.abs(amount)} ${statName(stat)}`;
}

/** @param {MoveFace} move */
export function moveText({ name, element, style, cost, text }) {
  return `${name} (${element} ${style}, ${cost} EG): ${text}`;
}

/** @param {Face} face */
export function cardText(face) {
  const { name, cost, value, stats } = face;
  return lines(
    `${name}: ${nature(face)}. Costs ${cost}, and is worth ${value} as energy.`,
    ...abilities(face),
    stats && `HP ${stats.hp}, EG ${stats.eg}, ${combat(stats)}.`,
  );
}

/** @param {FighterView} fighter @param {Face} face */
export function fighterText(fighter, face) {
  const { hp, eg, stats, tapped, bonuses } = fighter;
  return lines(
    `${fighterName(fighter)}: ${nature(face)}${tapped ? ", tapped" : ""}.`,
    ...abilities(face),
    `HP ${hp}/${stats.hp}, EG ${eg}/${stats.eg}, ${combat(stats)}, Breach ${stats.breach}.`,
    ...bonuses.map((bonus) => `${bonusText(bonus)}${bonus.this_turn ? " for this turn" : ""}.`),
  );
}

/** @param {Action} action */
export function actionText({ kind, card, actor, target, move }) {
  const aim = target ? ` on ${fighterName(target)}` : "";
  if (!actor) return `${kind === "summon" ? "Summoning" : titled(kind)}: ${card}${aim}`;
  return `${move ?? "Attack"} of ${fighterName(actor)}${aim}`;
}

/** @param {Face} face */
function nature({ types, kind }) {
  return `${types.join("/")} ${kind}`;
}

/** @param {Face} face */
function abilities({ text, moves, weak, resists }) {
  return [
    text,
    ...moves.map(moveText),
    weak.length > 0 && `Weak to ${weak.join(" and ")}.`,
    resists.length > 0 && `Resists ${resists.join(" and ")}.`,
  ];
}

/** @param {FighterView["stats"]} stats */
function combat(stats) {
  return COMBAT_STATS.map((stat) => `${statName(stat)} ${stats[stat]}`).join(", ");
}
