/** One seat's end of the board: its lands and trophies, its Guardian, and its cards. */

import { badge, counted, html } from "../../toolkit.js";
import { emblem } from "./icons.js";
import { keys } from "./paths.js";
import { aboutGuardian, listed } from "./words.js";

/** @import { Table } from "./view.js" */

const TROPHY_HOOKS = 5;

/** @param {Table} table @param {number} seat */
export function player(table, seat) {
  return html(
    "section",
    { class: `player seat-${seat}`, "data-seat": seat },
    html("div", { class: "standing" }, badge(seat, table.names), spoils(table, seat)),
    guardian(table, seat),
    html("div", { class: "piles" }, stones(table, seat), deck(table, seat), discards(table, seat)),
  );
}

/** @param {Table} table @param {number} seat */
function spoils(table, seat) {
  const { trophies } = table.view.players[seat];
  const lands = counted(table.view.scores[seat], "land");
  const hooks = Array.from({ length: Math.max(TROPHY_HOOKS, trophies.length) }, (_, index) =>
    html(
      "span",
      { class: index < trophies.length ? `trophy seat-${1 - seat}` : "hook" },
      emblem("shield"),
    ),
  );
  const text = `${lands}, and ${trophies.length} of ${TROPHY_HOOKS} trophies.\n${listed(trophies)}`;
  return table.labelled(html("div", { class: "spoils" }, html("b", {}, lands), hooks), text);
}

/** @param {Table} table @param {number} seat */
function guardian(table, seat) {
  const { guardian } = table.view.players[seat];
  const element = html(
    "div",
    { class: "guardian" },
    emblem("guardian"),
    html("span", {}, guardian.name),
    html("b", {}, guardian.vitality),
  );
  table.readable(element, aboutGuardian(guardian));
  return table.pick(element, keys.guardian(seat), `Attack ${guardian.name}`);
}

/** @param {string} name @param {Child[]} figure */
function pile(name, ...figure) {
  return html("div", { class: `pile ${name}` }, html("b", {}, figure), html("small", {}, name));
}

/** @param {Table} table @param {number} seat */
function stones(table, seat) {
  const count = table.view.players[seat].stones;
  const uses =
    "One buys a new opening hand, lays any card as terrain, or strengthens the Guardian.";
  const element = pile("stones", emblem("stone"), count);
  table.readable(element, `${counted(count, "power stone")}.\n${uses}`);
  return table.pick(element, keys.stones(seat), "Spend a stone to lay a card face down");
}

/** @param {Table} table @param {number} seat */
function deck(table, seat) {
  const { deck, hand, top } = table.view.players[seat];
  const shown = top ? `, with ${top} face up on top` : "";
  return [
    table.readable(pile("hand", hand), `${counted(hand, "card")} in hand.`),
    table.readable(pile("deck", deck), `${counted(deck, "card")} in the deck${shown}.`),
  ];
}

/** @param {Table} table @param {number} seat */
function discards(table, seat) {
  const { view } = table;
  const { discards, unseen_discards: unseen } = view.players[seat];
  const hidden = seat === view.seat ? listed(view.unseen_discards) : counted(unseen, "card");
  const text = `Discards: ${listed(discards) || "none"} face up.${unseen ? `\nUnseen: ${hidden}.` : ""}`;
  const element = table.readable(pile("discards", discards.length + unseen), text);
  return table.pick(element, keys.discards(seat), "Discard it");
}
