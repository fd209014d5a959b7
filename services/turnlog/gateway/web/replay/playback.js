/** Steps through a replay's frames, with one stage for each viewer whose view is shown. */

import { badge, fill, html, sitter } from "../dom.js";
import { dock } from "../match/margin.js";
import { choice } from "../pages/fields.js";
import { followPointing } from "../stage/board.js";
import { Stage } from "../stage.js";

/** How many frames are asked for at a time. */
export const WINDOW = 400;

export class Playback {
  /**
   * @param {TableModule} module @param {Replay} replay Its last frames, as a spectator sees them.
   * @param {(query: string) => Promise<Replay | undefined>} fetchFrames
   */
  constructor(module, replay, fetchFrames) {
    this.module = module;
    this.replay = replay;
    this.fetchFrames = fetchFrames;
    this.eyes = "";
    this.fetching = false;
    /** @type {Stage[]} */
    this.stages = [];
    this.shown = 0;
    const { length } = replay;
    this.slider = html("input", {
      type: "range",
      min: 1,
      max: length,
      value: length,
      "aria-label": "Version",
      oninput: () => this.draw(),
    });
    this.place = html("output");
    this.tables = html("div");
    this.story = html("ol", { class: "story", tabindex: 0, "aria-label": "What happened" });
    this.help = dock();
    const controls = html(
      "div",
      { class: "asking fields" },
      this.stepper(-1, "Back"),
      this.slider,
      this.stepper(1, "Next"),
      this.place,
      eyes(replay.names, (query) => {
        this.eyes = query;
        this.fetchAround();
      }),
    );
    this.element = html("div", {}, controls, this.tables);
  }

  /** @param {number} change @param {string} label */
  stepper(change, label) {
    const onclick = () => {
      this.slider.valueAsNumber += change;
      this.draw();
    };
    return html("button", { onclick }, label);
  }

  /** @param {Replay} replay */
  load(replay) {
    this.replay = replay;
    this.clearStages();
    this.draw();
  }

  /** Fetches the frames around the slider. Only one request is under way at a time. */
  async fetchAround() {
    if (this.fetching) return;
    this.fetching = true;
    const { eyes } = this;
    const at = Math.max(1, this.slider.valueAsNumber - WINDOW / 2);
    const replay = await this.fetchFrames(`at=${at}&${eyes}`);
    this.fetching = false;
    if (eyes !== this.eyes) this.fetchAround();
    else if (replay) this.load(replay);
  }

  clearStages() {
    const { viewers, names } = this.replay;
    this.stages = viewers.map(() => new Stage(this.module, () => {}));
    const tables = viewers.map((seat, index) => [
      seat !== null && html("h2", {}, "As ", badge(seat, names), " sees it"),
      this.stages[index].board,
    ]);
    fill(this.tables, tables);
    fill(this.help);
    for (const { board, help } of this.stages)
      followPointing(board, () => help.isConnected || fill(this.help, help));
  }

  draw() {
    const { frames, viewers, names, length } = this.replay;
    const number = this.slider.valueAsNumber;
    const frame = frames[number - frames[0].version];
    if (!frame) return void this.fetchAround();
    const { version, views, waiting, events, told } = frame;
    const jumped = number !== this.shown + 1;
    this.shown = number;
    // There is no view until every seat has been taken.
    if (!views.every(Boolean)) this.clearStages();
    for (const [index, stage] of this.stages.entries()) {
      const [view, seat] = [views[index], viewers[index]];
      fill(stage.help);
      if (view)
        stage.show({ view, seat, names, waiting, legal: [], events: events[index], jumped });
    }
    fill(this.place, `${version} of ${length}`);
    fill(
      this.story,
      told.map((text) => html("li", { class: "fresh" }, text)),
    );
  }
}

/** @param {string[]} names @param {(query: string) => void} lookAs */
function eyes(names, lookAs) {
  /** @type {[string, string][]} */
  const seats = names.map((_, seat) => {
    // A list can hold only text, and cuts a long name short, so the mark goes first.
    const [name, isGuest] = sitter(seat, names);
    return [isGuest ? `(guest) ${name}` : name, `seat=${seat}`];
  });
  const { element, read } = choice("Seen by", [
    ["A spectator", ""],
    ...seats,
    ["Everything open", "everything=true"],
  ]);
  element.addEventListener("change", () => lookAs(read()));
  return element;
}
