/** The builder of decks and armies. It knows no game: the gateway reads and judges each list. */

import { call, gameNamed } from "../api.js";
import { fill, html } from "../dom.js";
import { quickPlan, start } from "../seats.js";
import { changeLists, savedLists } from "../storage.js";
import { tally, titled } from "../text.js";
import { copier, entitle, list, messageOf, noticeBoard, once, panel } from "../widgets.js";
import { choice, extraFields, optionFields, typed } from "./fields.js";
import { reference } from "./reference.js";

/** @typedef {Record<string, (list: SavedList) => Promise<unknown>>} Plays By their buttons' words. */

const TYPING_PAUSE_MS = 250;

/** @param {HTMLElement} page @param {string} name */
export async function builderPage(page, name) {
  const game = await gameNamed(name);
  /** @param {"bot" | "friend"} against @returns {Plays[string]} */
  const play =
    (against) =>
    ({ brings, options }) =>
      start({ ...quickPlan(game, against, brings), options });
  fill(page, await builder(game, { "Play a bot": play("bot"), "Invite a friend": play("friend") }));
}

/** @param {GameInfo} game @param {Plays} plays @param {Json} [fixed] A match's own options. */
export async function builder(game, plays, fixed) {
  /** @type {GameDetails} */
  const { field, cards } = await call(`games/${game.name}`);
  if (!field) throw new Error(`There is nothing to build in ${game.name}.`);
  entitle(`Build your ${field}`);
  const made = new Builder(game, field, cards, fixed);
  await made.check();
  return made.layOut(plays);
}

class Builder {
  /** @param {GameInfo} game @param {string} field @param {Entry[]} cards @param {Json} fixed */
  constructor(game, field, cards, fixed) {
    this.game = game;
    this.field = field;
    this.cards = cards;
    this.fixed = fixed;
    /** The copies of each name in the list. @type {Map<string, number>} */
    this.copies = new Map();
    /** Each card's count, wherever it is drawn. @type {Map<string, HTMLElement>} */
    this.counts = new Map(cards.map(({ name }) => [name, html("b", {}, 0)]));
    /** Counts the edits, so that the answer about an earlier list is dropped. */
    this.edits = 0;
    this.pause = 0;
    this.text = html("textarea", { rows: 10, spellcheck: "false", oninput: () => this.edited() });
    this.name = typed("Name", { maxlength: 60 });
    this.options = optionFields(game);
    this.extras = extraFields(game);
    this.settings = html("div", { class: "fields", onchange: () => this.edited() });
    this.sources = html("div");
    this.total = html("p", { class: "total", role: "status" });
    this.faults = html("div", { class: "faults" });
    this.notice = noticeBoard();
    /** @type {Record<string, string[]>} */
    this.ready = {};
    this.drawSettings();
    this.drawSources();
  }

  /** @returns {SavedList} */
  read() {
    const brings = { ...this.extras.read(), [this.field]: this.text.value };
    return { brings, options: this.fixed ?? this.options.read() };
  }

  /** @param {string} name @param {SavedList} saved */
  load(name, { brings, options }) {
    /** @type {HTMLInputElement} */ (this.name.element.lastChild).value = name;
    this.text.value = brings[this.field];
    this.options = optionFields(this.game, options);
    this.extras = extraFields(this.game, brings);
    this.drawSettings();
    this.edited();
  }

  /** @param {string} name @param {number} by */
  add(name, by) {
    this.copies.set(name, Math.max(0, (this.copies.get(name) ?? 0) + by));
    this.text.value = asText([...this.copies]);
    this.drawCounts();
    this.edited();
  }

  edited() {
    this.edits += 1;
    clearTimeout(this.pause);
    const check = () => this.check().catch((error) => fill(this.notice, messageOf(error)));
    this.pause = setTimeout(check, TYPING_PAUSE_MS);
    this.faults.ariaBusy = "true";
  }

  async check() {
    const { edits } = this;
    const { faults, cards, ready } = await call(`games/${this.game.name}/check`, this.read());
    if (edits !== this.edits) return;
    this.copies = new Map(tally(cards));
    this.faults.ariaBusy = null;
    fill(this.notice);
    fill(
      this.faults,
      faults.length ? list(faults) : html("p", {}, `✓ This ${this.field} is legal.`),
    );
    this.drawCounts();
    if (JSON.stringify(ready) === JSON.stringify(this.ready)) return;
    this.ready = ready;
    this.drawSources();
  }

  drawCounts() {
    let [size, price] = [0, 0];
    for (const { name, cost } of this.cards) {
      const copies = this.copies.get(name) ?? 0;
      const count = /** @type {HTMLElement} */ (this.counts.get(name));
      fill(count, copies).classList.toggle("some", copies > 0);
      size += copies;
      price += copies * (cost ?? 0);
    }
    fill(this.total, `${size} in the ${this.field}, costing ${price} in all`);
  }

  drawSettings() {
    fill(this.settings, !this.fixed && this.options.element, this.extras.element);
  }

  drawSources() {
    const { element, read } = choice("Start from", [
      ["Choose a list…", null],
      ...[...savedLists(this.game.name)].map(([name, saved]) => [
        `Mine: ${name}`,
        () => this.load(name, saved),
      ]),
      ...Object.entries(this.ready).map(([name, cards]) => {
        const brings = { [this.field]: asText(tally(cards)) };
        return [name, () => this.load(name, { ...this.read(), brings })];
      }),
    ]);
    element.addEventListener("change", () => read()?.());
    fill(this.sources, element);
  }

  /** @param {string} label @param {string} done
   * @param {(lists: Map<string, SavedList>, name: string) => unknown} change */
  keeper(label, done, change) {
    const onclick = once(this.notice, async () => {
      const name = this.name.read();
      if (!name) throw new Error(`Give the ${this.field} a name first.`);
      changeLists(this.game.name, (lists) => change(lists, name));
      this.drawSources();
      fill(button, done);
    });
    const button = html("button", { onclick, onblur: () => fill(button, label) }, label);
    return button;
  }

  /** @param {Entry} entry */
  stepper({ name }) {
    /** @param {string} sign @param {string} verb @param {number} by */
    const button = (sign, verb, by) =>
      html("button", { "aria-label": `${verb} ${name}`, onclick: () => this.add(name, by) }, sign);
    const parts = [button("−", "Remove", -1), this.counts.get(name), button("+", "Add", 1)];
    return html("div", { class: "stepper" }, parts);
  }

  /** @param {Plays} plays */
  layOut(plays) {
    const { field, notice } = this;
    const starters = Object.entries(plays).map(([label, play]) =>
      html("button", { class: "primary", onclick: once(notice, () => play(this.read())) }, label),
    );
    const prompt = html("span", {}, "The list. Type or paste one, with lines such as “3x Name”.");
    const own = panel(
      `Your ${field}`,
      html("div", { class: "fields" }, this.sources, this.settings),
      html("div", { class: "fields" }, html("label", { class: "wide" }, prompt, this.text)),
      this.faults,
      html(
        "div",
        { class: "fields" },
        this.name.element,
        this.keeper("Save", "Saved", (lists, name) => lists.set(name, this.read())),
        this.keeper("Delete", "Deleted", (lists, name) => lists.delete(name)),
        copier(this.text, "Copy as text"),
      ),
      html("div", { class: "fields" }, starters),
      notice,
    );
    const stock = reference(this.cards, (entry) => this.stepper(entry));
    return html(
      "div",
      { class: "builder" },
      html("h1", {}, `${titled(this.game.name)}: build your ${field}`),
      this.total,
      html("div", { class: "halves" }, own, panel("Add and remove", stock)),
    );
  }
}

/** @param {[string, number][]} copies */
function asText(copies) {
  return copies.flatMap(([name, count]) => (count ? [`${count}x ${name}`] : [])).join("\n");
}
