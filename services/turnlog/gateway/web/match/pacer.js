/** Shows updates one at a time, and leaves each on the table for long enough to be read. */

import { handsOff } from "../gestures.js";
import { preferences } from "../storage.js";

const GLANCE_MS = 500;
const MS_A_LETTER = 18;
const LONGEST_MS = 4000;
/** The most of a player's remaining time that the moves waiting to be shown may use. */
const SHARE_OF_CLOCK = 0.1;

export class Pacer {
  /**
   * @param {{show(update: Update): void, settled(): void, msLeft(): number}} to
   *   `settled` is called once all has been shown and read.
   */
  constructor(to) {
    this.to = to;
    /** @type {Update[]} */
    this.queue = [];
    this.held = true;
    this.running = false;
    this.skipping = false;
    /** Ends the rest after the update that is on the table. */
    this.wake = () => {};
  }

  /** @param {Update} update */
  add(update) {
    this.queue.push(update);
    this.run();
  }

  /** Shows nothing more until `resume`. */
  hold() {
    this.held = true;
    this.wake();
  }

  resume() {
    this.held = false;
    this.run();
  }

  skip() {
    this.skipping = true;
    this.wake();
  }

  async run() {
    if (this.running) return;
    this.running = true;
    try {
      while (this.queue.length && !this.held) await this.showNext();
    } finally {
      this.running = this.skipping = false;
    }
    if (!this.held) this.to.settled();
  }

  async showNext() {
    await handsOff();
    const update = this.held ? undefined : this.queue.shift();
    if (!update) return;
    this.to.show(update);
    const rest = this.skipping ? 0 : this.readingTime(update);
    if (rest > 0)
      await new Promise((resolve) => {
        this.wake = () => resolve(null);
        setTimeout(resolve, rest);
      });
  }

  /** The story so far, with which a page opens, is given none. @param {Update} update */
  readingTime({ told, state }) {
    if (!told.length || state.events[0]?.type === "MatchCreated") return 0;
    const usual = Math.min(LONGEST_MS, GLANCE_MS + MS_A_LETTER * told.join(" ").length);
    const affordable = (this.to.msLeft() * SHARE_OF_CLOCK) / (this.queue.length + 1);
    return Math.min(usual * preferences().pace, affordable);
  }
}
