/** The browser table of liars: each seat's dice, the last bid, and the numbers to bid with. */

import { badge, html } from "../../toolkit.js";

/** @import { Table } from "./view.js" */

export const primer = [
  "To bid, click how many dice, and then the face that they show.",
  "If you doubt the last bid, click it. Whoever was wrong loses a die.",
];

/** The clicks that give a command. @param {Json} command */
export function paths({ type, count, face }) {
  return type === "Bid" ? [[`count:${count}`, `face:${face}`]] : [["call"]];
}

/** @param {Table} table */
export function render(table) {
  const { dice, bid } = table.view;
  const lastBid = html("p", { class: "bid" }, bid ? `Last bid: ${bid.join(" × ")}` : "No bid yet");
  return html(
    "div",
    { class: "liars panel" },
    dice.map((_, seat) => cup(table, seat)),
    table.pick(lastBid, "call", "Call the bid"),
    numbers(table, "count", dice[0] + dice[1]),
    numbers(table, "face", 6),
  );
}

/** A seat's dice. The view holds only the viewer's own faces.
 * @param {Table} table @param {number} seat */
function cup({ view, names, seat: viewer }, seat) {
  const dice = Array.from({ length: view.dice[seat] }, (_, index) =>
    html("b", {}, (seat === viewer && view.own_cup[index]) || "?"),
  );
  return html("p", { class: `cup seat-${seat}` }, badge(seat, names), dice);
}

/** A row of numbers. `pick` lights up those that lead to a legal bid.
 * @param {Table} table @param {string} kind @param {number} highest */
function numbers(table, kind, highest) {
  const row = Array.from({ length: highest }, (_, index) => index + 1).map((number) =>
    table.pick(html("b", {}, number), `${kind}:${number}`, `${kind} ${number}`),
  );
  return html("p", {}, html("span", {}, kind), row);
}
