/** Steps through a replay's frames, with one stage for each viewer whose view is shown. */

import { badge, fill, html } from "../dom.js";
import { Stage } from "../stage.js";
import { choice } from "./fields.js";

export class Playback {
  /**
   * @param {TableModule} module @param {Replay} replay
   * @param {(query: string) => void} lookAs Asks for the replay through other eyes.
   */
  constructor(module, replay, lookAs) {
    this.module = module;
    this.replay = replay;
    /** @type {Stage[]} */
    this.stages = [];
    this.shown = 0;
    const { length } = replay.frames;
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
    this.story = html("ol", { class: "story" });
    this.help = html("div");
    const controls = html(
      "div",
      { class: "asking fields" },
      this.stepper(-1, "Back"),
      this.slider,
      this.stepper(1, "Next"),
      this.place,
      eyes(replay.names, lookAs),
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

  clearStages() {
    const { viewers, names } = this.replay;
    this.stages = viewers.map(() => new Stage(this.module, () => {}));
    const tables = viewers.map((seat, index) => [
      seat !== null && html("h2", {}, "As ", badge(seat, names), " sees it"),
      this.stages[index].board,
    ]);
    const helps = this.stages.map((stage) => stage.help);
    fill(this.tables, tables);
    fill(this.help, helps);
  }

  draw() {
    const { frames, viewers, names } = this.replay;
    const number = this.slider.valueAsNumber;
    const { version, views, waiting, events, told } = frames[number - 1];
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
    fill(this.place, `${version} of ${frames.length}`);
    fill(
      this.story,
      told.map((text) => html("li", { class: "fresh" }, text)),
    );
  }
}

/** @param {string[]} names @param {(query: string) => void} lookAs */
function eyes(names, lookAs) {
  /** @type {[string, string][]} */
  const seats = names.map((name, seat) => [name, `seat=${seat}`]);
  const { element, read } = choice("Seen by", [
    ["A spectator", ""],
    ...seats,
    ["Everything open", "everything=true"],
  ]);
  element.addEventListener("change", () => lookAs(read()));
  return element;
}
