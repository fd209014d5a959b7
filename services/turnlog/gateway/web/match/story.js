/** What has happened, in words. A move that this page has shown can be opened again. */

import { fill, html } from "../dom.js";

const MAX_ENTRIES = 200;
const RECAP = 3;

export class Story {
  /** @param {(update: Update) => void} open */
  constructor(open) {
    this.open = open;
    /** The updates that can be opened, oldest first. @type {Update[]} */
    this.moments = [];
    this.element = html("ol", {
      class: "story",
      "aria-live": "polite",
      tabindex: 0,
      "aria-label": "What happened",
    });
    /** The latest words again, for a narrow screen, where the story is out of sight. */
    this.caption = html("p", { class: "latest", "aria-hidden": "true" });
  }

  /** @param {Update} update */
  add(update) {
    const { told, state } = update;
    if (!told.length) return;
    const { element } = this;
    // An update that catches up has the words of many moves, and the table of only the last.
    const catchesUp = new Set(state.events.map(({ version }) => version)).size > 1;
    const earlier = catchesUp ? told.slice(-MAX_ENTRIES, -RECAP) : [];
    const words = (catchesUp ? told.slice(-RECAP) : told).join(" ");
    element.querySelector(".fresh")?.classList.remove("fresh");
    element.append(...earlier.map((text) => html("li", {}, text)));
    // Tab passes over these, since Earlier and Later reach them all.
    const reopen = html("button", { tabindex: -1, onclick: () => this.open(update) }, words);
    element.append(html("li", { class: "fresh" }, state.view ? reopen : words));
    while (element.children.length > MAX_ENTRIES) element.firstChild?.remove();
    if (state.view) this.moments = [...this.moments, update].slice(-MAX_ENTRIES);
    element.scrollTop = element.scrollHeight;
    fill(this.caption, words);
  }

  /** Opens the moment so many steps from this one, or the last one.
   * @param {Update | null} from @param {number} steps */
  step(from, steps) {
    const next = from ? this.moments[this.moments.indexOf(from) + steps] : this.moments.at(-1);
    if (next) this.open(next);
  }
}
