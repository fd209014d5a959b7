/** Gathers the dice in a run of events into reports: one for each attack, spell or test. */

import { counted, titled } from "../../toolkit.js";
import { called } from "./words.js";

/** @import { Table, View } from "./view.js" */

/**
 * @typedef {object} Throw
 * @property {string} label
 * @property {number} seat Who threw.
 * @property {{face: number, passed: boolean}[]} dice
 * @property {number} [left] The dice still in the attack afterwards.
 *
 * @typedef {{seat: number, title: string, throws: Throw[], outcome: string}} Report
 */

/** @type {Record<string, string>} */
const BLOWS = {
  ShotDeclared: "shot at",
  MeleeDeclared: "attacked",
  StruckBack: "struck back at",
  ChargeStruck: "crashed into",
};
/** The steps of an attack that its target throws. */
const SAVES = ["cover", "forest", "shield", "ward"];

const MAX_REPORTS = 12;

/**
 * The reports to show, those of the latest update first. Earlier ones are kept in `memory`: a bot
 * answers at once, so its update would otherwise replace the dice before anyone had read them.
 * @param {Table<{reports: Report[]}>} table
 */
export function latestReports({ view, events, fresh, jumped, memory }) {
  if (fresh) {
    const earlier = jumped ? [] : (memory.reports ?? []);
    const latest = reportsOf(view, events).slice(-MAX_REPORTS);
    memory.reports = [...latest, ...earlier].slice(0, MAX_REPORTS);
  }
  return memory.reports ?? [];
}

/** @param {View} view @param {Json[]} events */
function reportsOf(view, events) {
  /** @type {Report[]} */
  const reports = [];
  for (const event of events) {
    const opened = attack(view, event) ?? test(view, event);
    const current = reports.at(-1);
    if (opened) reports.push(opened);
    else if (current) extend(current, view, event);
  }
  return reports.filter(({ throws }) => throws.length);
}

/** The report that an event opens, with its dice to follow.
 * @param {View} view @param {Json} event @returns {Report | null} */
function attack({ squads }, { type, squad, target, spell, skill }) {
  /** @param {number} seat @param {string} doing */
  const opened = (seat, doing) => {
    return { seat, title: `${doing} ${called(squads[target])}`, throws: [], outcome: "no damage" };
  };
  if (type in BLOWS) return opened(squads[squad].seat, `${called(squads[squad])} ${BLOWS[type]}`);
  // Only a blast has dice, and it is always aimed at an enemy.
  if (type === "SpellTookEffect" || type === "SkillUsed")
    return opened(1 - squads[target].seat, `${spell ?? skill} on`);
  return null;
}

/** @param {Report} report @param {View} view @param {Json} event */
function extend(report, view, event) {
  if (event.type === "AttackRolled") {
    const defender = view.squads[event.target].seat;
    for (const { stage, need, faces, left } of event.rolls) {
      const seat = SAVES.includes(stage) ? defender : 1 - defender;
      report.throws.push({
        label: `${titled(stage)} ${need}+`,
        seat,
        dice: each(faces, need),
        left,
      });
    }
  } else if (event.type === "DamageTaken") {
    const toll = event.pieces ? `${event.killed || "none"} killed` : "wiped out";
    report.outcome = `${event.damage} damage: ${toll}`;
  }
}

/** The report of an event that holds a whole test.
 * @param {View} view @param {Json} event @returns {Report | null} */
function test({ squads }, event) {
  const { type, die, need, passed, fled } = event;
  /** @param {string} what @param {string} label @param {Throw["dice"]} dice @param {string} outcome */
  const report = (what, label, dice, outcome) => {
    const { seat } = squads[event.squad];
    const title = `${called(squads[event.squad])}: ${what}`;
    return { seat, title, throws: [{ label, seat, dice }], outcome };
  };
  const verdict = passed ? "passed" : "failed";
  switch (type) {
    case "WithdrawalTested":
      return report("withdrawal", "Test", together([die], passed), verdict);
    case "CounterChargeTested":
      return report("counter-charge", `Test ${need}+`, together([die], passed), verdict);
    case "SpellCast":
      return report(event.spell, `Cast ${need}+`, together(event.dice, passed), verdict);
    case "DispelTried":
      return report("dispel", `Dispel ${need}+`, together(event.dice, passed), verdict);
    case "MoraleTested": {
      const outcome = fled ? `${counted(fled, "piece")} fled` : "all stood";
      return report("morale", `Test ${need}+`, each(event.dice, need), outcome);
    }
    default:
      return null;
  }
}

/** Dice that pass or fail one by one. @param {number[]} faces @param {number} need */
function each(faces, need) {
  return faces.map((face) => ({ face, passed: face >= need }));
}

/** Dice that pass or fail as one. @param {number[]} faces @param {boolean} passed */
function together(faces, passed) {
  return faces.map((face) => ({ face, passed }));
}
