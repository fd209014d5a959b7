/** The latest moves and outcome, which the view itself forgets as soon as they are settled. */

import { badge, html, lately } from "../../toolkit.js";
import { at } from "./words.js";

/** @import { Space, Table } from "./view.js" */

/** @typedef {{seat: number, from: Space, to: Space}} Step */

const OPENERS = ["BattleBegan", "GuardianAttacked", "InitiativeWon"];
const MAX_LINES = 3;

/** @param {Table} table */
export function latestSteps({ events }) {
  return lately(events, "ShieldMoved").flatMap(stepsOf);
}

/** @param {Json} event @returns {Step[]} */
function stepsOf({ type, seat, origin, path }) {
  if (type !== "ShieldMoved") return [];
  return path.map((/** @type {Space} */ to, /** @type {number} */ index) => ({
    seat,
    from: path[index - 1] ?? origin,
    to,
  }));
}

/** How the latest fight went. It stays until the next one begins, or the next round does.
 * @param {Table<{outcomes: Json[]}>} table */
export function news(table) {
  const { events, fresh, jumped, memory } = table;
  if (fresh) {
    const all = [...((!jumped && memory.outcomes) || []), ...events];
    const start = all.findLastIndex(({ type }) => OPENERS.includes(type));
    memory.outcomes = all.slice(Math.max(start, 0)).filter((event) => headline(table, event));
  }
  const lines = (memory.outcomes ?? [])
    .slice(-MAX_LINES)
    .map((event) => html("div", {}, headline(table, event)));
  return lines.length > 0 && html("div", { class: "news" }, lines);
}

/** @param {Table} table @param {Json} event @returns {Child} */
function headline({ view, names }, event) {
  const guardian = () => view.players[event.seat].guardian.name;
  switch (event.type) {
    case "InitiativeWon":
      return [badge(event.seat, names), " will move first."];
    case "MatchUpSettled":
      return matchUp(event);
    case "SecondaryAttacked":
      return `${event.victim} ${event.killed ? "dies" : "holds"}, with ${event.pressure} against it.`;
    case "BattleResolved": {
      const { winner, totals, space } = event;
      return [badge(winner, names), ` won ${at(space)}, ${score(totals, winner)}.`];
    }
    case "GuardianHeld":
      return `${guardian()} holds, ${event.against} to ${event.total}.`;
    case "GuardianFell":
      return `${guardian()} falls, ${event.total} to ${event.against}.`;
    default:
      return null;
  }
}

/** @param {{by: string, cards: string[], strengths: number[], beaten: boolean[]}} settled */
function matchUp({ by, cards, strengths, beaten }) {
  const loser = beaten.indexOf(true);
  if (by === "bribe") return "A bribe ends the match-up.";
  if (loser < 0) return `${cards.join(" and ")} both stand.`;
  if (beaten.every(Boolean)) return `${cards.join(" and ")} are both destroyed.`;
  if (by === "text") return `${cards[loser]} is destroyed outright.`;
  return `${cards[1 - loser]} beats ${cards[loser]}, ${score(strengths, 1 - loser)}.`;
}

/** @param {number[]} figures @param {number} winner */
function score(figures, winner) {
  return `${figures[winner]} to ${figures[1 - winner]}`;
}
