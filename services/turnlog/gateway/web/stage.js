/** Hosts a game's table, and turns clicks on it into one of the legal commands. */

import { announce, bringIntoSight, redraw, refocus } from "./board.js";
import { fill, html } from "./dom.js";
import { isPress, steer } from "./gestures.js";
import * as plainTable from "./plain-table.js";

/** @typedef {Pick<Table, "view" | "seat" | "names" | "waiting" | "legal" | "events" | "jumped">} Position */
/** @typedef {{command: Json, place: number, paths: string[][]}} Option */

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

export class Stage {
  /** @param {TableModule} module @param {(command: Json, label: string) => void} send
   * @param {(places: number[]) => Promise<string[] | null>} askLabels By their places in `legal`. */
  constructor(module, send, askLabels = async () => null) {
    this.module = module;
    this.send = send;
    this.askLabels = askLabels;
    /** The labels that are known so far, by place. @type {string[]} */
    this.labels = [];
    this.board = html("div", {
      class: "board",
      tabindex: -1,
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key === "Escape") return this.choose([]);
        const next = this.chosen.length ? ".target, .chosen" : "[data-pick]";
        steer(event, [...this.board.querySelectorAll(next)]);
      },
    });
    this.actions = html("div", { class: "actions" });
    this.help = html("p", { class: "help", tabindex: 0 });
    /** Why a click did nothing, or what the table has to say of the choice in hand. */
    this.hint = html("p", { class: "hint", role: "status" });
    /** @type {string[]} */
    this.chosen = [];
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
    if (isNew) this.chosen = [];
    if (position.events !== this.drawn) fill(this.help);
    this.position = position;
    this.labels = labels;
    this.options = position.legal.map((command, place) => ({
      command,
      place,
      paths: this.module.paths(command, position.view),
    }));
    this.draw();
    if (isNew) bringIntoSight(this.board.querySelectorAll(".can"));
  }

  /** Drops what the last viewer was reading or choosing. */
  forget() {
    this.chosen = [];
    fill(this.help);
    fill(this.hint);
  }

  /** The options that these clicks still allow. @param {string[]} chosen */
  fitting(chosen) {
    return this.options.filter(({ paths }) => paths.some((path) => begins(path, chosen)));
  }

  /** Records the clicks so far, and gives the command once they spell exactly one.
   * @param {string[]} chosen */
  choose(chosen) {
    const [only, ...others] = chosen.length ? this.fitting(chosen) : [];
    const complete = only?.paths.some(
      (path) => path.length === chosen.length && begins(path, chosen),
    );
    if (complete && !others.length) return this.give(only);
    this.chosen = chosen;
    this.draw();
    bringIntoSight(this.board.querySelectorAll(".target"))?.focus({ preventScroll: true });
  }

  /** The focus goes to the board, where a second Enter does nothing. @param {Option} option */
  give({ command, place }) {
    this.forget();
    this.board.focus({ preventScroll: true });
    this.send(command, this.labels[place] ?? "Go on");
  }

  /** Asks for the labels that these options lack, and calls `then` if they come in time.
   * @param {Option[]} options @param {() => void} then */
  async fetchLabels(options, then) {
    const { labels } = this;
    const places = options.map(({ place }) => place).filter((place) => !(place in labels));
    const found = places.length > 0 && (await this.askLabels(places));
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

  draw() {
    if (!this.position) return;
    const focused = document.activeElement;
    const hadFocus = this.board.contains(focused) || this.actions.contains(focused);
    const { chosen } = this;
    const fitting = chosen.length ? this.fitting(chosen) : this.options;
    const paths = this.options.flatMap((option) => option.paths);
    const starts = new Set(paths.map((path) => path[0]));
    const onward = paths.filter((path) => chosen.length && begins(path, chosen));
    const targets = new Set(onward.map((path) => path[chosen.length]));
    /** @type {Table["readable"]} */
    const readable = (element, text) => {
      if (!chosen.length) element.setAttribute("tabindex", "0");
      return this.explain(element, text);
    };
    const labelsOnceRead = () => {
      this.fetchLabels(fitting, () => this.draw());
      return fitting.map(({ place }) => this.labels[place] ?? "");
    };
    fill(this.hint);
    const table = this.module.render({
      ...this.position,
      fresh: this.drawn !== this.position.events,
      memory: this.memory,
      chosen,
      candidates: fitting.map((option) => option.command),
      get labels() {
        return labelsOnceRead();
      },
      hint: (text) => void fill(this.hint, text),
      pick: (element, key, label) => {
        if (targets.has(key)) return this.arm(element, key, label, "target", [...chosen, key]);
        if (chosen.includes(key))
          return this.arm(element, key, label, "chosen", chosen.slice(0, chosen.indexOf(key)));
        if (starts.has(key)) return this.arm(element, key, label, "can", [key]);
        element.addEventListener("click", () => this.excuse(key, label));
        return element;
      },
      explain: (element, text) => this.explain(element, text),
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
    this.offer(fitting);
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
        : "it is no answer to this question. The answers are ringed, or are buttons.";
    const why = options.length
      ? (this.module.obstacle?.(key, { ...position, chosen }) ?? usual)
      : "you are not being asked anything just now.";
    fill(this.hint, `${label.split(/[:.\n]/)[0]}: ${why}`);
  }

  /**
   * Makes an element a button that changes the clicks so far to `next`.
   * @template {Element} E
   * @param {E} element @param {string} key @param {string} label @param {string} kind
   * @param {string[]} next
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
    /** @param {Event} event */
    const act = (event) => {
      if (event instanceof KeyboardEvent && !isPress(event)) return;
      event.preventDefault();
      event.stopPropagation();
      this.choose(next);
    };
    for (const type of ["click", "keydown"]) element.addEventListener(type, act);
    return element;
  }

  /** @template {Element} E @param {E} element @param {string} text */
  explain(element, text) {
    for (const type of ["pointerenter", "pointerdown", "focus"])
      element.addEventListener(type, () => fill(this.help, text));
    return element;
  }

  /** Shows a button for each command that needs no more clicks, and a list of every choice.
   * @param {Option[]} fitting */
  offer(fitting) {
    const { chosen } = this;
    const ready = fitting.filter(({ paths }) =>
      chosen.length
        ? paths.some((path) => path.length === chosen.length && begins(path, chosen))
        : !paths.length,
    );
    const all = html(
      "details",
      { class: "all-choices" },
      html("summary", {}, `All ${this.options.length} choices`),
    );
    all.addEventListener("toggle", () => all.append(html("div", {}, this.buttons(this.options))), {
      once: true,
    });
    fill(
      this.actions,
      html("span", { class: "ready" }, this.buttons(ready)),
      chosen.length > 0 &&
        html("button", { class: "cancel", onclick: () => this.choose([]) }, "Cancel"),
      ready.length < this.options.length && all,
    );
  }
}
