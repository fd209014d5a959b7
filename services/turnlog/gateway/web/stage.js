/** Hosts a game's table, and turns clicks on it into one of the legal commands. */

import { fill, html } from "./dom.js";
import { handsOff, isPress, isTap, steer } from "./gestures.js";
import { announce, explain, explanation, followPointing, redraw, refocus } from "./stage/board.js";
import { Choices } from "./stage/choices.js";
import { fitting, isSpelt, nextKeys, spelt, usualObstacle } from "./stage/clicks.js";
import { MapView } from "./stage/map.js";
import { Motion } from "./stage/motion.js";
import { Previews } from "./stage/previews.js";
import { bringIntoSight, returnTo } from "./stage/sight.js";

/** @typedef {Pick<Table, "view" | "seat" | "names" | "waiting" | "legal" | "events" | "jumped"> & {prompt?: string | null}} Position */
/** @import { Option } from "./stage/clicks.js" */

const nothing = async () => null;
/** @type {Source} */
const NO_SOURCE = { labels: nothing, previews: nothing, sequel: nothing };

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
    this.help = html("p", { class: "help" });
    this.previews = new Previews(source);
    this.map = new MapView(this.board);
    this.motion = new Motion();
    followPointing(this.board, (target) => {
      const text = explanation(target);
      if (text && text !== this.help.textContent) fill(this.help, text);
      this.previews.point(target.closest("[data-pick]")?.getAttribute("data-pick") ?? "");
    });
    /** Why a click did nothing, or what the table has to say of the choice in hand. */
    this.hint = html("p", { class: "hint", role: "status" });
    /** @type {string[]} */
    this.chosen = [];
    /** What could follow the tentative command in hand, by paths that go on from its own.
     * @type {Option[]} */
    this.sequel = [];
    /** The command of the sequel that is to answer the next question. @type {Json} */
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
    if (isNew || position.view !== this.position?.view) this.previews.known = [];
    this.position = position;
    this.choices.labels = labels;
    this.options = position.legal.map((command, place) => ({
      command,
      place,
      paths: this.module.paths(command, position.view),
    }));
    this.draw();
    if (!isNew || !this.options.length) return;
    const ahead = JSON.stringify(this.ahead);
    this.ahead = null;
    const answer = this.options.find(({ command }) => JSON.stringify(command) === ahead);
    if (answer) return this.give(answer);
    returnTo(this.board);
    const pieces = this.board.querySelectorAll(".can");
    bringIntoSight(pieces.length ? pieces : this.board.querySelectorAll(".asked"));
  }

  /** Drops what the last viewer was reading or choosing. */
  forget() {
    [this.chosen, this.sequel, this.ahead] = [[], [], null];
    fill(this.help);
    fill(this.hint);
  }

  /** The option that is given once these keys have been clicked. @param {string[]} chosen */
  settledBy(chosen) {
    const option = spelt([...this.options, ...this.sequel], chosen);
    return option && !this.module.isTentative?.(option.command) ? option : undefined;
  }

  /** Records the clicks so far, and gives the command once they settle one.
   * @param {string[]} chosen */
  choose(chosen) {
    const settled = this.settledBy(chosen);
    if (settled) return this.give(settled);
    const staysInSequel = chosen.length > 0 && fitting(this.sequel, chosen).length > 0;
    [this.chosen, this.sequel] = [chosen, staysInSequel ? this.sequel : []];
    this.drawChoice();
    const tentative = spelt(this.options, chosen);
    if (tentative && !staysInSequel) this.lookAhead(tentative);
  }

  drawChoice() {
    this.draw();
    bringIntoSight(this.board.querySelectorAll(".target"))?.focus({ preventScroll: true });
  }

  /** @param {Option} after The tentative option. */
  async lookAhead(after) {
    const [{ chosen, position }, { place }] = [this, after];
    const sequel = await this.source.sequel(place);
    await handsOff();
    if (!sequel?.length || chosen !== this.chosen) return;
    this.sequel = sequel.map((command) => {
      const paths = this.module.paths(command, position?.view).map((path) => [...chosen, ...path]);
      return { command, place, paths, after };
    });
    this.drawChoice();
  }

  /** The focus goes to the board, where a second Enter does nothing.
   * @param {Option} option */
  give({ command, place, after }) {
    this.forget();
    this.ahead = after ? command : null;
    this.board.focus({ preventScroll: true });
    this.send(after?.command ?? command, this.choices.labels[place] ?? "Go on");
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
    const { chosen, sequel, choices, options, map, motion } = this;
    const { events, jumped } = this.position;
    const fresh = this.drawn !== events;
    const [now, later] = [fitting(options, chosen), fitting(sequel, chosen)];
    const allowed = now.length ? now : later;
    const begun = chosen.length ? allowed : [];
    const starts = new Set(options.flatMap((option) => nextKeys(option, [])));
    const targets = new Set([...begun, ...later].flatMap((option) => nextKeys(option, chosen)));
    /** @type {Table["readable"]} */
    const readable = (element, text) => {
      if (!chosen.length) element.setAttribute("tabindex", "0");
      return explain(element, text);
    };
    const labelsOnceRead = () => {
      choices.fetchLabels(allowed, () => handsOff().then(() => this.draw()));
      return allowed.map(({ place }) => choices.labels[place] ?? "");
    };
    /** @type {Map<string, Element>} */
    const pieces = new Map();
    fill(this.hint);
    const table = this.module.render({
      ...this.position,
      fresh,
      memory: this.memory,
      chosen,
      sequel: now.length ? sequel.map((option) => option.command) : [],
      candidates: allowed.map((option) => option.command),
      get labels() {
        return labelsOnceRead();
      },
      hint: (text) => void fill(this.hint, text),
      pick: (element, key, label) => {
        pieces.set(key, element);
        if (targets.has(key)) return this.arm(element, key, label, "target", [...chosen, key]);
        if (chosen.includes(key))
          return this.arm(element, key, label, "chosen", chosen.slice(0, chosen.indexOf(key)));
        if (starts.has(key)) return this.arm(element, key, label, "can", [key]);
        element.addEventListener("click", () => this.excuse(key, label));
        return element;
      },
      piece: (element, piece) => motion.note(element, piece),
      map: (box, subject) => map.adopt(box, subject),
      zoomButtons: () => map.buttons(),
      explain,
      readable,
      labelled: (element, text) => {
        element.setAttribute("role", "img");
        element.setAttribute("aria-label", text);
        return readable(element, text);
      },
    });
    const news = jumped || !this.drawn ? "jump" : "step";
    this.drawn = events;
    motion.across(() => redraw(this.board, table), fresh ? news : "none");
    if (fresh || chosen.length) map.follow();
    const previewed = begun.filter(({ command }) => this.module.hasPreview?.(command));
    this.previews.show(previewed, chosen, pieces);
    this.board.classList.toggle("choosing", chosen.length > 0);
    const ready = allowed.filter((option) => isSpelt(option, chosen));
    choices.offer(ready, options, chosen.length > 0 && (() => this.choose([])));
    if (hadFocus && focused && !focused.isConnected) refocus(focused, this.board, this.actions);
  }

  /** Says why a click on something that is not lit did nothing.
   * @param {string} key @param {string} label */
  excuse(key, label) {
    const { position, chosen, options } = this;
    if (!position || position.seat === null) return;
    const usual = usualObstacle(key, options, chosen, position.prompt);
    const why = options.length
      ? (this.module.obstacle?.(key, { ...position, chosen }) ?? usual)
      : "you are not being asked anything just now.";
    fill(this.hint, `${label.split(/[:.\n]/)[0]}: ${why}`);
  }

  /**
   * Makes an element a button that changes the clicks so far to `next`. A finger cannot hover, so
   * its first tap on a piece with a text only reads it.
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
    const go = () => this.choose(next);
    /** @param {Event} event */
    const act = (event) => {
      if (event instanceof KeyboardEvent && !isPress(event)) return;
      event.preventDefault();
      event.stopPropagation();
      const isReading = isTap(event) && explanation(/** @type {Element} */ (event.target));
      const isAgain = element.matches(".proposed") || key === this.chosen.at(-1);
      const option = this.settledBy(next);
      const onward = option?.after ? ` → ${label}` : "";
      if (option && isReading && !isAgain) this.propose(element, option, onward, go);
      else go();
    };
    for (const type of ["click", "keydown"]) element.addEventListener(type, act);
    return element;
  }
}
