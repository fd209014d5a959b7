/** Hosts a game's table, and turns clicks on it into one of the legal commands. */

import {
  announce,
  bringIntoSight,
  explain,
  explanation,
  followPointing,
  redraw,
  refocus,
} from "./board.js";
import { Choices } from "./choices.js";
import { fill, html } from "./dom.js";
import { handsOff, isPress, isTap, steer } from "./gestures.js";
import * as plainTable from "./plain-table.js";

/** @typedef {Pick<Table, "view" | "seat" | "names" | "waiting" | "legal" | "events" | "jumped"> & {prompt?: string | null}} Position */
/** @typedef {import("./choices.js").Option} Option */

/** @type {Source} */
const NO_SOURCE = { labels: async () => null, sequel: async () => null };

/** @type {Map<string, Promise<TableModule>>} */
const modules = new Map();

/** The game's own table, or else the plain one. Its style sheet replaces any other table's.
 * @param {string} game */
export function tableFor(game) {
  for (const link of document.querySelectorAll("link[data-table]"))
    link.setAttribute("media", link.getAttribute("data-table") === game ? "all" : "not all");
  const load = async () => {
    const folder = `./tables/${encodeURIComponent(game)}`;
    const link = html("link", {
      rel: "stylesheet",
      href: `${folder}/table.css`,
      "data-table": game,
    });
    const styled = new Promise((done) =>
      document.head.append(Object.assign(link, { onload: done, onerror: done })),
    );
    return (await Promise.all([import(`${folder}/table.js`), styled]))[0];
  };
  const module = modules.get(game) ?? load().catch(() => plainTable);
  modules.set(game, module);
  return module;
}

/** @param {string[]} path @param {string[]} start */
function begins(path, start) {
  return start.every((key, index) => path[index] === key);
}

/** @param {Option} option @param {string[]} chosen */
function isSpelt({ paths }, chosen) {
  return paths.some((path) => path.length === chosen.length && begins(path, chosen));
}

export class Stage {
  /** @param {TableModule} module @param {(command: Json, label: string) => void} send */
  constructor(module, send, source = NO_SOURCE) {
    this.module = module;
    this.send = send;
    this.source = source;
    this.choices = new Choices((option) => this.give(option), source);
    this.board = html("div", {
      class: "board",
      tabindex: -1,
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key === "Escape") return this.choose([]);
        const next = this.chosen.length ? ".target, .chosen" : "[data-pick]";
        steer(event, [...this.board.querySelectorAll(next)]);
      },
    });
    this.actions = this.choices.element;
    this.help = html("p", { class: "help", tabindex: 0 });
    followPointing(this.board, this.help);
    /** Why a click did nothing, or what the table has to say of the choice in hand. */
    this.hint = html("p", { class: "hint", role: "status" });
    /** @type {string[]} */
    this.chosen = [];
    /** What could follow the tentative command in hand. @type {Json[]} */
    this.sequel = [];
    /** A click on the sequel, which counts towards the next question. @type {string | null} */
    this.ahead = null;
    /** @type {Option[]} */
    this.options = [];
    /** @type {Position | null} */
    this.position = null;
    /** The events that were last drawn. @type {Json[] | null} */
    this.drawn = null;
    this.memory = {};
  }

  /** Draws a new position. A half-made choice is kept if the legal commands have not changed.
   * @param {Position} position @param {string[]} labels Those that it lacks are added to it. */
  show(position, labels = []) {
    const isNew = JSON.stringify(position.legal) !== JSON.stringify(this.position?.legal);
    if (isNew) [this.chosen, this.sequel] = [[], []];
    if (position.events !== this.drawn) fill(this.help);
    this.position = position;
    this.choices.labels = labels;
    this.options = position.legal.map((command, place) => ({
      command,
      place,
      paths: this.module.paths(command, position.view),
    }));
    this.draw();
    if (!isNew || !this.options.length) return;
    const { ahead } = this;
    this.ahead = null;
    if (ahead && this.fitting([ahead]).length) this.choose([ahead]);
    else bringIntoSight(this.board.querySelectorAll(".can"));
  }

  /** Drops what the last viewer was reading or choosing. */
  forget() {
    [this.chosen, this.sequel, this.ahead] = [[], [], null];
    fill(this.help);
    fill(this.hint);
  }

  /** The options that these clicks still allow. @param {string[]} chosen */
  fitting(chosen) {
    return this.options.filter(({ paths }) => paths.some((path) => begins(path, chosen)));
  }

  /** The option that these clicks spell, if they allow no other. @param {string[]} chosen */
  spelt(chosen) {
    const [only, ...others] = chosen.length ? this.fitting(chosen) : [];
    return only && !others.length && isSpelt(only, chosen) ? only : undefined;
  }

  /** The option that is given once these keys have been clicked. @param {string[]} chosen */
  settledBy(chosen) {
    const option = this.spelt(chosen);
    return option && !this.module.isTentative?.(option.command) ? option : undefined;
  }

  /** Records the clicks so far, and gives the command once they settle one.
   * @param {string[]} chosen */
  choose(chosen) {
    const settled = this.settledBy(chosen);
    if (settled) return this.give(settled);
    [this.chosen, this.sequel] = [chosen, []];
    this.drawChoice();
    const tentative = this.spelt(chosen);
    if (tentative) this.lookAhead(tentative);
  }

  drawChoice() {
    this.draw();
    bringIntoSight(this.board.querySelectorAll(".target"))?.focus({ preventScroll: true });
  }

  /** @param {Option} tentative */
  async lookAhead({ place }) {
    const { chosen } = this;
    const sequel = await this.source.sequel(place);
    await handsOff();
    if (!sequel?.length || chosen !== this.chosen) return;
    this.sequel = sequel;
    this.drawChoice();
  }

  /** The focus goes to the board, where a second Enter does nothing.
   * @param {Option} option @param {string | null} [ahead] */
  give({ command, place }, ahead = null) {
    this.forget();
    this.ahead = ahead;
    this.board.focus({ preventScroll: true });
    this.send(command, this.choices.labels[place] ?? "Go on");
  }

  /** Marks what a finger has tapped, and offers the move. The table's other pieces stay lit.
   * @param {Element} element @param {Option} option @param {string} onward Words for its sequel.
   * @param {() => void} confirm */
  propose(element, option, onward, confirm) {
    this.board.querySelector(".proposed")?.classList.remove("proposed");
    element.classList.add("proposed");
    const write = () => {
      const words = `${this.choices.labels[option.place] ?? "…"}${onward}`;
      if (element.matches(".board .proposed")) fill(this.hint, `Tap again to confirm: ${words}`);
    };
    write();
    this.choices.fetchLabels([option], write);
    const button = html("button", { class: "primary", onclick: confirm }, "Confirm");
    this.choices.show(button, () => this.choose([]));
  }

  draw() {
    if (!this.position) return;
    const focused = document.activeElement;
    const hadFocus = this.board.contains(focused) || this.actions.contains(focused);
    const { chosen, sequel, choices } = this;
    const { view } = this.position;
    const fitting = chosen.length ? this.fitting(chosen) : this.options;
    const paths = this.options.flatMap((option) => option.paths);
    const starts = new Set(paths.map((path) => path[0]));
    const onward = paths.filter((path) => chosen.length && begins(path, chosen));
    const targets = new Set(onward.map((path) => path[chosen.length]));
    const later = sequel.flatMap((command) => this.module.paths(command, view));
    const ahead = new Set(later.map((path) => path[0]));
    /** @type {Table["readable"]} */
    const readable = (element, text) => {
      if (!chosen.length) element.setAttribute("tabindex", "0");
      return explain(element, text);
    };
    const labelsOnceRead = () => {
      choices.fetchLabels(fitting, () => this.draw());
      return fitting.map(({ place }) => choices.labels[place] ?? "");
    };
    fill(this.hint);
    const table = this.module.render({
      ...this.position,
      fresh: this.drawn !== this.position.events,
      memory: this.memory,
      chosen,
      sequel,
      candidates: fitting.map((option) => option.command),
      get labels() {
        return labelsOnceRead();
      },
      hint: (text) => void fill(this.hint, text),
      pick: (element, key, label) => {
        if (targets.has(key)) return this.arm(element, key, label, "target", [...chosen, key]);
        if (ahead.has(key)) return this.arm(element, key, label, "target", null);
        if (chosen.includes(key))
          return this.arm(element, key, label, "chosen", chosen.slice(0, chosen.indexOf(key)));
        if (starts.has(key)) return this.arm(element, key, label, "can", [key]);
        element.addEventListener("click", () => this.excuse(key, label));
        return element;
      },
      explain,
      readable,
      labelled: (element, text) => {
        element.setAttribute("role", "img");
        element.setAttribute("aria-label", text);
        return readable(element, text);
      },
    });
    this.drawn = this.position.events;
    redraw(this.board, table);
    this.board.classList.toggle("choosing", chosen.length > 0);
    const ready = fitting.filter((option) =>
      chosen.length ? isSpelt(option, chosen) : !option.paths.length,
    );
    choices.offer(ready, this.options, chosen.length > 0 && (() => this.choose([])));
    if (hadFocus && focused && !focused.isConnected) refocus(focused, this.board, this.actions);
  }

  /** Says why a click on something that is not lit did nothing.
   * @param {string} key @param {string} label */
  excuse(key, label) {
    const { position, chosen, options } = this;
    if (!position || position.seat === null) return;
    const comesLater = options.some(({ paths }) => paths.flat().includes(key));
    const usual = chosen.length
      ? "it does not go with what you have picked. Pick something dashed, or cancel."
      : comesLater
        ? "first pick something that is ringed."
        : `not now. ${position.prompt ?? "Pick something that is ringed, or a button."}`;
    const why = options.length
      ? (this.module.obstacle?.(key, { ...position, chosen }) ?? usual)
      : "you are not being asked anything just now.";
    fill(this.hint, `${label.split(/[:.\n]/)[0]}: ${why}`);
  }

  /**
   * Makes an element a button that changes the clicks so far to `next`, or with null confirms the
   * tentative command. A finger cannot hover, so its first tap on a piece with a text only reads it.
   * @template {Element} E
   * @param {E} element @param {string} key @param {string} label @param {string} kind
   * @param {string[] | null} next
   */
  arm(element, key, label, kind, next) {
    element.classList.add(kind);
    announce(element, label);
    const attributes = {
      role: "button",
      tabindex: "0",
      "data-pick": key,
      "aria-pressed": `${kind === "chosen"}`,
    };
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    const go = () => (next ? this.choose(next) : this.give(this.fitting(this.chosen)[0], key));
    /** @param {Event} event */
    const act = (event) => {
      if (event instanceof KeyboardEvent && !isPress(event)) return;
      event.preventDefault();
      event.stopPropagation();
      const isReading = isTap(event) && explanation(/** @type {Element} */ (event.target));
      const isAgain = element.matches(".proposed") || key === this.chosen.at(-1);
      const option = next ? this.settledBy(next) : this.spelt(this.chosen);
      const onward = next ? "" : ` → ${label}`;
      if (option && isReading && !isAgain) this.propose(element, option, onward, go);
      else go();
    };
    for (const type of ["click", "keydown"]) element.addEventListener(type, act);
    return element;
  }
}
