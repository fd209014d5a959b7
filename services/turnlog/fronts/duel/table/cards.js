/** The pieces that cards are drawn from, in every zone. */

import { html } from "../../toolkit.js";
import { sigil, tint } from "./icons.js";
import { COMBAT_STATS, cardText, statName } from "./words.js";

/** @import { Face, Table } from "./view.js" */

/**
 * A face-up card in the colours of its types, showing whatever its zone has room for.
 * @param {Table} table @param {string} name @param {(string | false)[]} classes
 * @param {Child[]} children
 */
export function card(table, name, classes, ...children) {
  const face = table.view.cards[name];
  const attributes = { class: ["card", ...classes], style: tint(face.types), "data-card": name };
  return table.readable(html("div", attributes, children), cardText(face));
}

/** A card on one line. @param {Table} table @param {string} name @param {Child} note */
export function slip(table, name, note = null) {
  const signs = table.view.cards[name].types.map(sigil);
  return card(table, name, ["slip"], signs, html("span", { class: "name" }, name), note);
}

/** The top of a card that has yet to be paid for. @param {Face} face */
export function priceAndName({ cost, name }) {
  const price = html("b", { class: "cost", title: "Cost" }, cost);
  return html("header", {}, price, html("span", { class: "name" }, name));
}

/** @param {Face} face */
export function affinities({ weak, resists }) {
  return html(
    "div",
    { class: "affinities" },
    weak.length > 0 && html("span", {}, "weak", weak.map(sigil)),
    resists.length > 0 && html("span", {}, "resists", resists.map(sigil)),
  );
}

/** What a card does, but for its moves. @param {Face} face */
export function printedText({ kind, text }) {
  return html("p", { class: "text" }, kind === "hero" && html("b", {}, "Hero. "), text);
}

/** @param {number} count */
export function copies(count) {
  return count > 1 && html("span", { class: "copies" }, `${count}×`);
}

/** The four combat stats, with an arrow on any that differs from the printed one.
 * @param {Record<string, number>} stats @param {Record<string, number> | null} printed */
export function combatStats(stats, printed = null) {
  const cells = COMBAT_STATS.map((stat) => {
    const change = stats[stat] - (printed ?? stats)[stat];
    return html(
      "span",
      { class: [change > 0 && "raised", change < 0 && "lowered"], "data-stat": stat },
      html("abbr", { title: statName(stat) }, stat.slice(0, 3)),
      html("b", {}, stats[stat]),
    );
  });
  return html("div", { class: "stats" }, cells);
}
