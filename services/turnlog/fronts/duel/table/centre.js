/** The strip between the fields: the turn and the next click, or else the reaction window. */

import { badge, html, mark } from "../../toolkit.js";
import { card } from "./cards.js";
import { sigil } from "./icons.js";
import { keys, paths } from "./paths.js";
import { actionText } from "./words.js";

/** @import { Action, Table, View } from "./view.js" */

/** Where the last click of each command goes. */
const NEXT_CLICKS = new Map([
  ["PlaceEnergy", "your Energy to place it there"],
  ["Summon", "the free place to summon it"],
  ["SetSecret", "your Secrets to set it"],
  ["LayTerrain", "your Terrain to lay it"],
  ["Equip", "a monster to equip"],
  ["CastSpell", "a target to cast it"],
  ["Attack", "a target for a normal attack"],
]);

/** @param {Table} table */
export function centre(table) {
  const reacting = table.view.pending.length > 0;
  return html(
    "section",
    { class: ["centre", reacting && "reaction"] },
    reacting ? reactionWindow(table) : [turn(table), purse(table.view), hint(table)],
    confirmation(table),
  );
}

/** @param {Table} table */
function turn({ view, names, waiting }) {
  const status = view.verdict
    ? [badge(view.verdict.winner, names), " won"]
    : waiting.length > 0 && [badge(view.to_move, names), " to play"];
  return html("p", { class: "turn" }, html("b", {}, `Turn ${view.turn} `), status);
}

/** @param {View} view */
function purse({ spare, verdict }) {
  const points = Object.entries(spare ?? {});
  if (verdict || !points.length) return null;
  const amounts = points.map(([type, amount], index) => [
    index > 0 && " or ",
    html("b", {}, sigil(type), ` ${amount} ${type}`),
  ]);
  return html("p", { class: "purse" }, "To spend: ", amounts);
}

/** @param {Table} table */
function hint(table) {
  return html("p", { class: "hint" }, table.chosen.length ? nextClicks(table) : firstClicks(table));
}

/** @param {Table} table */
function firstClicks({ legal }) {
  /** @param {string} type */
  const may = (type) => legal.some((command) => command.type === type);
  if (may("PlaceEnergy")) return "Click a card in your hand, and place it as energy.";
  if (may("TapEnergy")) return "Tap your energy to pay for cards.";
  return may("EndTurn") && (legal.length > 1 ? "Click what is outlined." : "End your turn.");
}

/** @param {Table} table */
function nextClicks(table) {
  const unaimed = toConfirm(table);
  /** @param {Json} command */
  const click = (command) => {
    if (command === unaimed) return "the button to confirm";
    if (command.type !== "UseMove") return NEXT_CLICKS.get(command.type);
    const moveChosen = table.chosen.includes(keys.move(command.fighter, command.move));
    return moveChosen ? `a target for ${command.move}` : "a move";
  };
  return `Click ${[...new Set(table.candidates.map(click))].join(", or ")}.`;
}

/** The command that a click on the centre would give, if any. @param {Table} table */
function toConfirm({ candidates, chosen, view }) {
  /** @param {string[]} path */
  const confirms = (path) => path.at(-1) === keys.centre && path.at(-2) === chosen.at(-1);
  return candidates.find((command) => paths(command, view).some(confirms));
}

/** @param {Table} table */
function confirmation(table) {
  const command = toConfirm(table);
  if (!command) return null;
  const verb = command.type === "SpringSecret" ? "Spring" : "Cast";
  const label = command.type === "UseMove" ? `Use ${command.move}` : `${verb} ${command.card}`;
  return table.pick(html("div", { class: "confirm" }, label), keys.centre, label);
}

/** The actions in the order in which they will resolve, which is newest first.
 * @param {Table} table */
function reactionWindow(table) {
  const { view, names, waiting } = table;
  const asked = waiting.map((seat) => [badge(seat, names), " may answer"]);
  const queue = view.pending.toReversed().map((action) => pendingAction(table, action));
  return [
    html("p", { class: "turn" }, html("b", {}, "Waiting to resolve "), asked),
    html("ol", {}, queue),
  ];
}

/** @param {Table} table @param {Action} action */
function pendingAction(table, action) {
  const { text, moves } = table.view.cards[action.card];
  const effect = action.actor ? moves.find(({ name }) => name === action.move)?.text : text;
  const title = html("b", {}, `${mark(action.seat)} ${actionText(action)}`);
  return html(
    "li",
    {},
    card(table, action.card, ["action"], title, html("small", {}, effect ?? "A normal attack.")),
  );
}
