/** Cards, at several sizes and from behind. */

import { html, mark, titled } from "../../dom.js";
import { emblem } from "./icons.js";
import { counted, tally } from "./reading.js";

/** @import { Face, Player, Table } from "./view.js" */

/** @param {Face} face */
function suit(face) {
  return face.nature ?? /** @type {Exclude<Face["kind"], "creature">} */ (face.kind);
}

/** @param {Face} face */
function describe({ name, kind, number, nature, text }) {
  const what = nature ? `${nature}, vitality ${number}` : `${titled(kind)}, number ${number}`;
  return `${name}\n${what}. ${text}`.trim();
}

/** @param {Player["guardian"]} guardian */
export function describeGuardian({ name, vitality, text }) {
  return `${name}\nGuardian, vitality ${vitality}. ${text}`;
}

/**
 * Explains an element to the keyboard as well as to the pointer, even when it cannot be picked.
 * @param {Table} table @param {HTMLElement} element @param {string} text
 */
export function readable(table, element, text) {
  element.tabIndex = 0;
  return table.explain(element, text);
}

/**
 * @param {Table} table @param {string} name
 * @param {{small?: boolean, copies?: number, note?: string, spent?: boolean}} [look]
 *   A small card leaves out its text. A spent one has left the fight.
 */
export function card(table, name, { small = false, copies = 1, note = "", spent = false } = {}) {
  const face = table.view.cards[name];
  const letters = Math.max(...name.split(" ").map((word) => word.length));
  const element = html(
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
  return readable(table, element, describe(face));
}

/**
 * One card for each different name, each tied to its key.
 * @param {Table} table @param {string[]} names @param {(name: string) => string} key
 * @param {{small?: boolean}} [look]
 */
export function spread(table, names, key, look = {}) {
  return tally(names).map(([name, copies]) =>
    table.pick(card(table, name, { ...look, copies }), key(name), name),
  );
}

/** A card as its name alone. @param {Table} table @param {string} name */
export function tag(table, name) {
  const face = table.view.cards[name];
  return readable(table, html("span", { class: `label suit-${suit(face)}` }, name), describe(face));
}

/** A creature as its vitality alone. @param {Table} table @param {string} name */
export function pip(table, name) {
  const face = table.view.cards[name];
  const element = html("span", { class: `pip suit-${suit(face)}`, "data-card": name }, face.number);
  return table.explain(element, describe(face));
}

/** Creatures that the viewer may only count.
 * @param {Table} table @param {number} seat @param {number} count */
export function backs(table, seat, count) {
  const back = () => html("span", { class: `back seat-${seat}` }, mark(seat));
  const row = html("div", { class: "backs" }, Array.from({ length: count }, back));
  return table.explain(row, `${counted(count, "creature")}, face down.`);
}
