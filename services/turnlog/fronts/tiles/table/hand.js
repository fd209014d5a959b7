/** The player's own cards, and the way to exchange three of them. */

import { html } from "../../toolkit.js";
import { printedCard } from "./card.js";
import { keys } from "./paths.js";
import { aboutHeld, needsSacrifice } from "./words.js";

/** @import { Face, Table } from "./view.js" */

const ABOUT_EXCHANGE =
  "Exchange: click here, then three cards. They are thrown away and you draw three, as far as your deck goes. It takes your whole turn.";

/** @param {Table} table */
export function hand(table) {
  const { view, seat } = table;
  if (seat === null) return null;
  return html(
    "div",
    {
      class: ["hand", table.legal.length > 0 && "asked"],
      role: "group",
      "aria-label": "Your hand",
    },
    view.hand.map((card, index) => held(table, card, index + 1, seat)),
    !view.hand.length && html("p", { class: "quiet" }, "No cards in hand."),
    exchange(table),
  );
}

/** @param {Table} table @param {Face} card @param {number} number @param {number} seat */
function held(table, card, number, seat) {
  const print = table.piece(printedCard(card, seat), { id: keys.card(card.id) });
  const face = html("div", { class: "held" }, print);
  const text = aboutHeld(card, number);
  return html(
    "div",
    { class: "slot" },
    table.pick(table.labelled(face, text), keys.card(card.id), text),
    html(
      "span",
      { class: "number" },
      number,
      needsSacrifice(card) && html("span", {}, " · sacrifice"),
    ),
  );
}

/** @param {Table} table */
function exchange(table) {
  const [first, ...picked] = table.chosen;
  const hint =
    first === keys.exchange
      ? `pick ${table.candidates[0].cards.length - picked.length} more`
      : "three cards";
  const element = html(
    "div",
    { class: "exchange" },
    html("span", { class: "arrows" }, "⇄"),
    html("strong", {}, "Exchange"),
    html("small", {}, hint),
  );
  return table.pick(table.labelled(element, ABOUT_EXCHANGE), keys.exchange, ABOUT_EXCHANGE);
}
