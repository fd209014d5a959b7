/** Cards, at several sizes and from behind. */

import { counted, html, mark, tally, titled } from "../../toolkit.js";
import { emblem } from "./icons.js";
import { aboutCard } from "./words.js";

/** @import { Face, Table } from "./view.js" */

/** A creature's nature, or any other card's kind. @param {Face} face */
function suit(face) {
  return /** @type {Parameters<typeof emblem>[0]} */ (face.nature ?? face.kind);
}

/** @param {Table} table @param {string} name @param {Parameters<typeof printedCard>[1]} [look] */
export function card(table, name, look) {
  const face = table.view.cards[name];
  return table.readable(printedCard(face, look), aboutCard(face));
}

/**
 * @param {Face} face
 * @param {{small?: boolean, copies?: number, note?: string, spent?: boolean}} [look]
 *   A small card leaves out its text. A spent one has left the fight.
 */
export function printedCard(face, { small = false, copies = 1, note = "", spent = false } = {}) {
  const { name } = face;
  const letters = Math.max(...name.split(" ").map((word) => word.length));
  return html(
    "div",
    {
      class: ["card", `suit-${suit(face)}`, small && "small", spent && "spent"],
      "data-card": name,
      "data-copies": copies,
    },
    html("div", { class: "head" }, html("b", {}, face.number), emblem(suit(face))),
    html("div", { class: "name", style: { "--letters": letters } }, name),
    !small && html("div", { class: "suit" }, titled(suit(face))),
    !small && html("div", { class: "text" }, face.text),
    note && html("div", { class: "note" }, note),
    copies > 1 && html("span", { class: "copies" }, `×${copies}`),
  );
}

/**
 * One card for each different name, each tied to its key.
 * @param {Table} table @param {string[]} names @param {(name: string) => string} key
 * @param {{small?: boolean}} [look]
 */
export function spread(table, names, key, look = {}) {
  return tally(names).map(([name, copies]) =>
    table.pick(
      table.piece(card(table, name, { ...look, copies }), { id: key(name) }),
      key(name),
      name,
    ),
  );
}

/** A card as its name alone. @param {Table} table @param {string} name */
export function tag(table, name) {
  const face = table.view.cards[name];
  return table.readable(html("span", { class: `label suit-${suit(face)}` }, name), aboutCard(face));
}

/** A creature as its vitality alone. @param {Table} table @param {string} name */
export function pip(table, name) {
  const face = table.view.cards[name];
  const element = html("span", { class: `pip suit-${suit(face)}`, "data-card": name }, face.number);
  return table.explain(element, aboutCard(face));
}

/** Creatures that the viewer may only count.
 * @param {Table} table @param {number} seat @param {number} count */
export function backs(table, seat, count) {
  const back = () => html("span", { class: `back seat-${seat}` }, mark(seat));
  const row = html("div", { class: "backs" }, Array.from({ length: count }, back));
  return table.explain(row, `${counted(count, "creature")}, face down.`);
}
