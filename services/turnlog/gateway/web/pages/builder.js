/** The builder of decks and armies. It knows no game: the gateway reads and judges each list. */

import { call, gameNamed } from "../api.js";
import { fill, html } from "../dom.js";
import { keepList, savedLists } from "../player/lists.js";
import { quickPlan, start } from "../seats.js";
import { tableFor } from "../stage/loading.js";
import { stored, writeForTab } from "../storage.js";
import { forPlayers, tally, titled } from "../text.js";
import {
  confirmed,
  copier,
  entitle,
  list,
  messageOf,
  noticeBoard,
  once,
  panel,
} from "../widgets.js";
import { choice, extraFields, optionFields, typed } from "./fields.js";
import { Stock } from "./stock.js";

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
  /** @type {[GameDetails, TableModule]} */
  const [details, module] = await Promise.all([call(`games/${game.name}`), tableFor(game.name)]);
  if (!details.field) throw new Error(`There is nothing to build in ${game.name}.`);
  entitle(`Build your ${details.field}`);
  const made = new Builder(game, details.field, details, module, fixed);
  await made.check();
  return made.layOut(plays);
}

class Builder {
  /** @param {GameInfo} game @param {string} field @param {GameDetails} details
   * @param {TableModule} module @param {Json} fixed */
  constructor(game, field, { cards, glossary, choices }, module, fixed) {
    this.game = game;
    this.field = field;
    this.glossary = glossary;
    this.fixed = fixed;
    this.stock = new Stock(field, cards, module, (change) => this.check(change));
    /** Counts the edits, so that the answer about an earlier list is dropped. */
    this.edits = 0;
    this.pause = 0;
    /** Checks go one at a time, so that each + or − works on the text that the last one left. */
    this.checks = Promise.resolve();
    this.waiting = 0;
    this.text = html("textarea", { rows: 8, spellcheck: "false", oninput: () => this.edited() });
    this.name = typed("Name", { maxlength: 60, oninput: () => this.keepDraft() });
    this.options = optionFields(game, choices);
    this.extras = extraFields(game);
    this.sources = html("div");
    this.extrasText = html("div", { class: "quiet" });
    this.faults = html("div", { class: "faults" });
    this.notice = noticeBoard();
    /** @type {Pick<Checked, "ready" | "extras">} */
    this.offered = { ready: {}, extras: {} };
    const draft = stored(`draft:${game.name}`, { name: "", brings: {}, options: {} });
    this.write(draft.name, draft);
    this.drawSources();
  }

  /** @returns {SavedList} */
  read() {
    const brings = { ...this.extras.read(), [this.field]: this.text.value };
    return { brings, options: this.fixed ?? this.options.read() };
  }

  /** @param {string} name @param {SavedList} list */
  write(name, { brings, options }) {
    this.name.write(name);
    this.text.value = brings[this.field] ?? "";
    this.options.write(options);
    this.extras.write(brings);
  }

  keepDraft() {
    this.source?.write(null);
    const draft = { ...this.read(), options: this.options.read(), name: this.name.read() };
    writeForTab(`draft:${this.game.name}`, JSON.stringify(draft));
  }

  /** The saved and the ready lists. @returns {[label: string, name: string, list: SavedList][]} */
  startingLists() {
    const { ready, extras } = this.offered;
    /** @type {ReturnType<Builder["startingLists"]>} */
    const lists = [];
    for (const [name, saved] of savedLists(this.game.name))
      lists.push([`Mine: ${name}`, name, saved]);
    for (const [name, cards] of Object.entries(ready)) {
      const text = tally(cards).map(([card, copies]) => `${copies}x ${card}`);
      const brings = { ...extras[name], [this.field]: text.join("\n") };
      lists.push([name, name, { brings, options: this.options.read() }]);
    }
    return lists;
  }

  /** @param {string} label */
  async startFrom(label) {
    const lists = this.startingLists();
    const chosen = lists.find(([each]) => each === label);
    const { value } = this.text;
    const isKept = !value.trim() || lists.some(([, , { brings }]) => brings[this.field] === value);
    const question = `The ${this.field} that you are working on is not saved. Replace it?`;
    if (chosen && (isKept || (await confirmed(question, "Replace it")))) {
      this.write(chosen[1], chosen[2]);
      this.edited();
      this.source?.write(label);
    } else this.source?.write(null);
  }

  edited() {
    this.edits += 1;
    this.keepDraft();
    clearTimeout(this.pause);
    this.pause = setTimeout(() => this.check(), TYPING_PAUSE_MS);
    this.faults.ariaBusy = "true";
  }

  /** @param {{name: string, by: number}} [change] A copy to add or remove first. */
  check(change) {
    clearTimeout(this.pause);
    this.pause = 0;
    this.waiting += 1;
    this.faults.ariaBusy = "true";
    this.checks = this.checks.then(async () => {
      await this.ask(change).catch((error) => this.drawFailure(error));
      this.waiting -= 1;
      if (!this.waiting && !this.pause) this.faults.ariaBusy = null;
    });
    return this.checks;
  }

  /** @param {{name: string, by: number}} [change] @returns {Promise<void>} */
  async ask(change) {
    const { edits } = this;
    if (change?.by === -1 && !this.stock.copies.has(change.name)) change = undefined;
    /** @type {Checked} */
    const checked = await call(`games/${this.game.name}/check`, { ...this.read(), change });
    if (edits !== this.edits) return change && this.ask(change);
    const { faults, ready, extras, named, text } = checked;
    if (text !== null) {
      this.text.value = text;
      // The text no longer names a ready list, so what came with the name must be chosen outright.
      if (named) this.extras.write({ ...extras[named], ...this.extras.read() });
      this.keepDraft();
    }
    if (!faults.length && !named && checked.cards.length) this.settleExtras(checked);
    const isStuck = change && text === null;
    fill(this.notice, isStuck && `To change the number of ${change?.name}, edit the list's text.`);
    const legal = html("p", { class: "legal" }, `✓ This ${this.field} is legal.`);
    fill(this.faults, faults.length ? list(faults.map(forPlayers)) : legal);
    this.stock.draw(checked);
    // A card whose last copy is removed stays, so that no other slides under the next press.
    if (!change) this.stock.shelf.sift();
    this.describeExtras();
    if (JSON.stringify({ ready, extras }) === JSON.stringify(this.offered)) return;
    this.offered = { ready, extras };
    this.drawSources();
  }

  /** Shows what will be played beside a list of cards, where nothing has been chosen: what goes
   * with the ready list that has the same cards, or else the first on offer. @param {Checked} checked */
  settleExtras({ cards, ready, extras }) {
    const sorted = (/** @type {string[]} */ names) => `${names.toSorted()}`;
    const same = Object.keys(ready).find((name) => sorted(ready[name]) === sorted(cards));
    const firsts = Object.entries(this.game.ready).map(([field, names]) => [field, names?.[0]]);
    const before = this.extras.read();
    this.extras.write({ ...Object.fromEntries(firsts), ...extras[same ?? ""], ...before });
    if (JSON.stringify(this.extras.read()) !== JSON.stringify(before)) this.keepDraft();
  }

  /** @param {unknown} error */
  drawFailure(error) {
    const again = html("button", { onclick: () => this.check() }, "Check again");
    const words = `This ${this.field} could not be checked. ${messageOf(error)} `;
    fill(this.faults, html("p", { class: "notice", role: "alert" }, words, again));
    fill(this.stock.total, "Not checked");
  }

  /** Shows the text of whatever has been chosen beside the list, such as a Guardian. */
  describeExtras() {
    const names = Object.values(this.extras.read());
    const chosen = this.glossary.filter(({ name }) => names.includes(name));
    fill(
      this.extrasText,
      chosen.map(({ name, text }) => html("small", {}, `${name}: ${text} `)),
    );
  }

  drawSources() {
    const labels = this.startingLists().map(([label]) => [label, label]);
    const source = choice("Start from", [["Choose a list…", null], ...labels]);
    source.element.addEventListener("change", () => this.startFrom(source.read()));
    this.source = source;
    fill(this.sources, source.element);
  }

  /** @param {string} name */
  async save(name) {
    await this.checks;
    const [old, now] = [savedLists(this.game.name).get(name), this.read()];
    const question = `You have another ${this.field} called “${name}”. Save over it?`;
    const differs = old && JSON.stringify(old) !== JSON.stringify(now);
    if (differs && !(await confirmed(question, "Save over it"))) return false;
    await keepList(this.game.name, name, now);
    return true;
  }

  /** @param {string} name */
  async delete(name) {
    if (!savedLists(this.game.name).has(name))
      throw new Error(`You have no saved ${this.field} called “${name}”.`);
    if (!(await confirmed(`Delete “${name}” for good?`, "Delete it"))) return false;
    await keepList(this.game.name, name, null);
    return true;
  }

  /** @param {string} label @param {string} done @param {(name: string) => Promise<boolean>} act */
  keeper(label, done, act) {
    const onclick = once(this.notice, async () => {
      const name = this.name.read();
      if (!name) throw new Error(`Give the ${this.field} a name first.`);
      if (await act(name).finally(() => this.drawSources())) fill(button, done);
    });
    const button = html("button", { onclick, onblur: () => fill(button, label) }, label);
    return button;
  }

  /** @param {Plays} plays */
  layOut(plays) {
    const { field, notice } = this;
    const starters = Object.entries(plays).map(([label, play]) => {
      const onclick = once(notice, () => this.checks.then(() => play(this.read())));
      return html("button", { class: "primary", onclick }, label);
    });
    const settings = html(
      "div",
      { class: "fields", onchange: () => this.edited() },
      !this.fixed && this.options.element,
      this.extras.element,
    );
    const prompt = html("span", {}, "The list. Type or paste one, with lines such as “3x Name”.");
    const own = panel(
      `Your ${field}`,
      html("div", { class: "fields" }, this.sources, settings, this.extrasText),
      html("div", { class: "fields" }, html("label", { class: "wide" }, prompt, this.text)),
      this.faults,
      html(
        "div",
        { class: "fields" },
        this.name.element,
        this.keeper("Save", "Saved", (name) => this.save(name)),
        this.keeper("Delete", "Deleted", (name) => this.delete(name)),
        copier(this.text, "Copy as text"),
      ),
      html("div", { class: "fields" }, starters),
      notice,
    );
    return html(
      "div",
      { class: "builder" },
      html("h1", {}, `${titled(this.game.name)}: build your ${field}`),
      this.stock.total,
      html("div", { class: "halves" }, own, panel("Add and remove", this.stock.shelf.elements)),
    );
  }
}
