/** The legal commands in words, and the row of buttons above a table. */

import { fill, html } from "../dom.js";

/** @import { Option } from "./clicks.js" */

export class Choices {
  /** @param {(option: Option) => void} give @param {Source} source */
  constructor(give, source) {
    this.give = give;
    this.source = source;
    /** The labels that are known so far, by place in `legal`. @type {string[]} */
    this.labels = [];
    this.element = html("div", { class: "actions" });
  }

  /** Asks for the labels that these options lack, and calls `then` if they come in time.
   * @param {Option[]} options @param {() => void} then */
  async fetchLabels(options, then) {
    const { labels } = this;
    const places = options.map(({ place }) => place).filter((place) => !(place in labels));
    const found = places.length > 0 && (await this.source.labels(places));
    if (!found) return;
    for (const [index, place] of places.entries()) labels[place] = found[index];
    if (labels === this.labels) then();
  }

  /** A button cannot be pressed until it has its label. @param {Option[]} options */
  buttons(options) {
    const buttons = options.map((option) => html("button", { onclick: () => this.give(option) }));
    const write = () => {
      for (const [index, { place }] of options.entries())
        fill(buttons[index], this.labels[place] ?? "…").toggleAttribute(
          "disabled",
          !(place in this.labels),
        );
    };
    write();
    this.fetchLabels(options, write);
    return buttons;
  }

  /** Shows a button for each command that needs no more clicks, and a list of every choice.
   * @param {Option[]} ready @param {Option[]} options @param {(() => void) | false} cancel */
  offer(ready, options, cancel) {
    const all = html(
      "details",
      { class: "all-choices" },
      html("summary", {}, `All ${options.length} choices`),
    );
    all.addEventListener("toggle", () => all.append(html("div", {}, this.buttons(options))), {
      once: true,
    });
    this.show(this.buttons(ready), cancel, ready.length < options.length && all);
  }

  /** @param {Child} ready @param {(() => void) | false} cancel @param {Child} [more] */
  show(ready, cancel, more) {
    fill(
      this.element,
      html("span", { class: "ready" }, ready),
      cancel && html("button", { class: "cancel", onclick: cancel }, "Cancel"),
      more,
    );
  }
}
