/** The builder's cards, each with its number of copies in the list, and the list's total. */

import { fill, html } from "../dom.js";
import { tally } from "../text.js";
import { toggle } from "./fields.js";
import { reference } from "./reference.js";

export class Stock {
  /** @param {string} field @param {Entry[]} cards @param {TableModule} module
   * @param {(change: {name: string, by: number}) => void} change */
  constructor(field, cards, module, change) {
    this.field = field;
    this.cards = cards;
    this.change = change;
    /** @type {Map<string, number>} */
    this.copies = new Map();
    this.counts = new Map(cards.map(({ name }) => [name, html("b", {}, 0)]));
    this.total = html("p", { class: "total", role: "status" });
    const only = toggle(`In my ${field}`, false);
    const passes = (/** @type {Entry} */ { name }) => !only.read() || this.copies.has(name);
    const filters = [{ element: only.element, passes }];
    this.shelf = reference(cards, module, (entry) => this.stepper(entry), filters);
  }

  /** @param {Entry} entry */
  stepper({ name }) {
    /** @param {string} sign @param {string} verb @param {number} by */
    const button = (sign, verb, by) =>
      html(
        "button",
        { "aria-label": `${verb} ${name}`, onclick: () => this.change({ name, by }) },
        sign,
      );
    const parts = [button("−", "Remove", -1), this.counts.get(name), button("+", "Add", 1)];
    return html("div", { class: "stepper" }, parts);
  }

  /** @param {Checked} checked */
  draw({ cards, budget, faults }) {
    this.copies = new Map(tally(cards));
    let price = 0;
    for (const { name, cost } of this.cards) {
      const copies = this.copies.get(name) ?? 0;
      const count = /** @type {HTMLElement} */ (this.counts.get(name));
      fill(count, copies).classList.toggle("some", copies > 0);
      price += copies * (cost ?? 0);
    }
    const spent = budget !== null && [
      `: ${price} of ${budget} ${this.cards[0].measure}, `,
      price > budget ? `${price - budget} too many` : `${budget - price} left`,
    ];
    // On a phone the faults are out of sight while cards are added, and this line is not.
    const verdict = html(
      "span",
      { class: faults.length ? "unfit" : "fit" },
      faults.length ? "✗ Not legal" : "✓ Legal",
    );
    const meter =
      budget !== null && html("meter", { max: budget, value: price, "aria-hidden": "true" });
    fill(
      this.total,
      html("span", {}, `${cards.length} in the ${this.field}`, spent),
      meter,
      verdict,
    );
  }
}
