/** Hosts a game's table, and turns clicks on it into one of the legal commands. */

import { fill, html } from "./dom.js";
import * as plainTable from "./plain-table.js";

/** @typedef {Pick<Table, "view" | "seat" | "names" | "waiting" | "legal" | "events" | "jumped">} Position */

/** @type {Map<string, Promise<TableModule>>} */
const modules = new Map();

/** The game's own table, with its style sheet, or else the plain one. @param {string} game */
export function tableFor(game) {
  const load = async () => {
    const folder = `./tables/${encodeURIComponent(game)}`;
    const module = await import(`${folder}/table.js`);
    const link = html("link", { rel: "stylesheet", href: `${folder}/table.css` });
    await new Promise((done) =>
      document.head.append(Object.assign(link, { onload: done, onerror: done })),
    );
    return module;
  };
  const module = modules.get(game) ?? load().catch(() => plainTable);
  modules.set(game, module);
  return module;
}

/** @param {string[]} path @param {string[]} start */
function begins(path, start) {
  return start.every((key, index) => path[index] === key);
}

/** Replaces the drawing, and scrolls its boxes as the last one's were.
 * @param {Element} board @param {Element} drawing */
function redraw(board, drawing) {
  const scrolls = [...board.querySelectorAll("[data-scroll]")].map((box) => ({
    name: box.getAttribute("data-scroll"),
    left: box.scrollLeft,
    top: box.scrollTop,
  }));
  fill(board, drawing);
  for (const { name, ...place } of scrolls)
    board.querySelector(`[data-scroll="${name}"]`)?.scrollTo(place);
}

export class Stage {
  /** @param {TableModule} module @param {(command: Json) => void} send */
  constructor(module, send) {
    this.module = module;
    this.send = send;
    this.board = html("div", {
      class: "board",
      onkeydown: (/** @type {KeyboardEvent} */ e) => e.key === "Escape" && this.choose([]),
    });
    this.actions = html("div", { class: "actions" });
    this.help = html("p", { class: "help" });
    /** @type {string[]} */
    this.chosen = [];
    /** @type {{command: Json, label: string, paths: string[][]}[]} */
    this.options = [];
    /** @type {Position | null} */
    this.position = null;
    /** The events that were last drawn. @type {Json[] | null} */
    this.drawn = null;
    this.memory = {};
  }

  /** Draws a new position. A half-made choice is kept if the legal commands have not changed.
   * @param {Position} position @param {string[]} labels */
  show(position, labels = []) {
    if (JSON.stringify(position.legal) !== JSON.stringify(this.position?.legal)) this.chosen = [];
    this.position = position;
    this.options = position.legal.map((command, index) => ({
      command,
      label: labels[index],
      paths: this.module.paths(command, position.view),
    }));
    this.draw();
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
    if (complete && !others.length) return this.give(only.command);
    this.chosen = chosen;
    this.draw();
  }

  /** @param {Json} command */
  give(command) {
    this.chosen = [];
    this.send(command);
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
    const table = this.module.render({
      ...this.position,
      fresh: this.drawn !== this.position.events,
      memory: this.memory,
      chosen,
      candidates: fitting.map((option) => option.command),
      pick: (element, key, label) => {
        if (targets.has(key)) return this.arm(element, key, label, "target", [...chosen, key]);
        if (chosen.includes(key))
          return this.arm(element, key, label, "chosen", chosen.slice(0, chosen.indexOf(key)));
        return starts.has(key) ? this.arm(element, key, label, "can", [key]) : element;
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
    if (hadFocus) this.refocus(focused?.getAttribute("data-pick"));
  }

  /**
   * Makes an element a button that changes the clicks so far to `next`.
   * @template {Element} E
   * @param {E} element @param {string} key @param {string} label @param {string} kind
   * @param {string[]} next
   */
  arm(element, key, label, kind, next) {
    element.classList.add(kind);
    const attributes = {
      role: "button",
      tabindex: "0",
      "aria-label": label,
      "data-pick": key,
      "aria-pressed": `${kind === "chosen"}`,
    };
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    /** @param {Event} event */
    const act = (event) => {
      if (event instanceof KeyboardEvent && !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
      this.choose(next);
    };
    for (const type of ["click", "keydown"]) element.addEventListener(type, act);
    return element;
  }

  /** @template {Element} E @param {E} element @param {string} text */
  explain(element, text) {
    for (const type of ["pointerenter", "focus"])
      element.addEventListener(type, () => fill(this.help, text));
    return element;
  }

  /** Shows a button for each command that needs no more clicks, and a list of every choice.
   * @param {Stage["options"]} fitting */
  offer(fitting) {
    const { chosen } = this;
    /** @param {Stage["options"][number]} option */
    const button = ({ command, label }) =>
      html("button", { onclick: () => this.give(command) }, label);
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
    all.addEventListener("toggle", () => all.append(html("div", {}, this.options.map(button))), {
      once: true,
    });
    fill(
      this.actions,
      html("span", { class: "ready" }, ready.map(button)),
      chosen.length > 0 &&
        html("button", { class: "cancel", onclick: () => this.choose([]) }, "Cancel"),
      ready.length < this.options.length && all,
    );
  }

  /** Puts the keyboard focus back after a redraw, on a target if there is one.
   * @param {string | null | undefined} key */
  refocus(key) {
    const picks = [...this.board.querySelectorAll("[data-pick]")];
    const next =
      this.board.querySelector(".target") ??
      picks.find((each) => each.getAttribute("data-pick") === key) ??
      picks[0] ??
      this.actions.querySelector("button");
    this.board.tabIndex = -1;
    /** @type {HTMLElement} */ (next ?? this.board).focus({ preventScroll: true });
  }
}
