/** One viewer's screen of a match: the question, the table and the story, kept in step. */

import { gateway } from "../api.js";
import { fill, html } from "../dom.js";
import { keepProgress, kept, renewSeat } from "../seats.js";
import { tableFor } from "../stage/loading.js";
import { Stage } from "../stage.js";
import { preferences } from "../storage.js";
import { forPlayers, titled } from "../text.js";
import { confirmed, panel, ruleLink } from "../widgets.js";
import { Draw } from "./draw.js";
import { Ending } from "./ending.js";
import { Forms } from "./forms.js";
import { headline } from "./headline.js";
import { clocks, dock, primer, roster, settings } from "./margin.js";
import { naming, toYou } from "./naming.js";
import { Pacer } from "./pacer.js";
import { Presence } from "./presence.js";
import { Story } from "./story.js";

const STALE = "The match had moved on, so that move was not made. This is how it stands now.";
const KEEP_HOLD = "Keep the device until your table is hidden.";
/** An only answer is sent after a wait like a person's, since a quick one would show that it was. */
const PONDERING_MS = { least: 1000, most: 4000, shareOfClock: 0.2 };

export class ViewerScreen {
  /**
   * It follows the match from the start, but draws nothing until `reveal`.
   * @param {{page: HTMLElement, match: string, notice: HTMLElement, changed(): void,
   *   alerts: import("./alerts.js").Alerts, isToBePassed(state: Update["state"]): boolean}} device
   * @param {number | null} seat
   */
  constructor(device, seat) {
    this.device = device;
    this.seat = seat;
    /** The last update that arrived, and the one on the table. @type {Update | null} */
    this.newest = null;
    /** @type {Update | null} */
    this.shown = null;
    /** The earlier moment that the player has opened. @type {Update | null} */
    this.past = null;
    /** The version that our last move made. Questions from before it are answered. */
    this.answered = 0;
    this.isAsking = false;
    this.skew = 0;
    /** @type {Promise<TableModule> | null} */
    this.loading = null;
    /** @type {Stage | null} */
    this.stage = null;
    this.story = new Story((update) => this.lookBack(update));
    this.forms = new Forms((command, label) => this.give(command, label));
    this.banner = html("div", { role: "status" });
    this.clocks = html("div", { class: "clocks" });
    this.roster = html("div");
    this.presence = new Presence(device.match);
    this.agreement = new Draw(seat, (command, expect) => this.send(command, expect));
    this.ending = new Ending(device.match, device.notice, () => this.connection.closed);
    this.pondering = 0;
    /** Puts the page's names into a text from the gateway. @type {(text: string) => string} */
    this.rename = (text) => text;
    this.skip = html("button", { hidden: true, onclick: () => this.pacer.skip() }, "Skip");
    this.winder = html(
      "div",
      { class: "winder", hidden: true },
      html("button", { onclick: () => this.story.step(this.past, -1) }, "Earlier"),
      html("button", { onclick: () => this.story.step(this.past, 1) }, "Later"),
      html("button", { class: "primary", onclick: () => this.lookBack(null) }, "Back to the match"),
    );
    this.element = html("div", { class: "play" });
    this.pacer = new Pacer({
      show: (update) => this.show(update),
      settled: () => this.settled(),
      msLeft: () => this.msLeft(),
    });
    const token = seat === null ? null : kept(device.match).seats[seat].token;
    this.connection = gateway.follow(device.match, {
      token,
      labels: false,
      outbox: { storage: sessionStorage, key: `turnlog:move:${device.match}:${seat}` },
      onUpdate: (update) => this.hear(/** @type {Update} */ (update)),
      onPresence: (connected) => this.presence.hear(connected),
      onReply: (reply) => this.answer(reply),
      onTrouble: async (trouble) => {
        this.warn([forPlayers(trouble.message), trouble.passing && " Trying again…"], true);
        const isRenewed = seat !== null && (await renewSeat(device.match, trouble));
        if (isRenewed && kept(device.match).seats[seat].token !== token)
          dispatchEvent(new Event("hashchange"));
      },
    });
    this.isTroubled = false;
    this.ticker = setInterval(() => this.drawClocks(), 500);
  }

  now() {
    return Date.now() + this.skew;
  }

  msLeft() {
    return (this.newest?.state.deadlines[this.seat ?? -1] ?? Infinity) - this.now();
  }

  /** Whether all that has arrived has been shown, and has had its time to be read. */
  get isSettled() {
    return (
      this.shown === this.newest && !this.pacer.running && !this.past && !this.connection.pending
    );
  }

  reveal() {
    fill(this.device.page, this.element);
    this.element.querySelector(".asking")?.append(this.device.notice);
    this.pacer.resume();
  }

  /** Stops drawing. What arrives meanwhile is played at the next `reveal`. */
  conceal() {
    this.pacer.hold();
    this.element.remove();
    this.stage?.forget();
  }

  leave() {
    this.pacer.hold();
    this.connection.close();
    clearInterval(this.ticker);
  }

  /** @param {Child} words @param {boolean} [passing] Whether the next update ends the trouble. */
  warn(words, passing = false) {
    this.isTroubled = passing;
    fill(this.device.notice, words);
  }

  /** @param {Update} sent */
  async hear(sent) {
    const { match } = this.device;
    const { names, rename } = naming(match, sent);
    this.rename = rename;
    const update = { ...sent, names, labels: [], told: (sent.told ?? []).map(rename) };
    if (this.seat !== null) keepProgress(match, update.state);
    this.skew = update.now - Date.now();
    this.loading ??= tableFor(update.game);
    const module = await this.loading;
    if (this.connection.closed) return;
    if (this.isTroubled) this.warn(null);
    this.stage ??= this.layOut(module, update.game);
    // A question that has been overtaken is not worth making the player wait for.
    if (this.isAsking) this.pacer.wake();
    this.newest = update;
    this.pacer.add(update);
    this.skip.hidden = !this.pacer.queue.length || this.past !== null;
    this.device.changed();
  }

  /** @param {Update} update */
  show(update) {
    const { result, draw } = update.state;
    if (result || (draw && !this.shown?.state.draw)) this.warn(null); // Any refusal is now moot.
    this.shown = update;
    this.story.add(update);
    this.presence.show(update.state);
    this.agreement.show(update);
    this.draw();
    this.ending.show(update);
  }

  settled() {
    const { shown } = this;
    const answer = () => {
      const mayAnswer = this.isAsking && this.shown === shown && !this.pacer.held;
      if (mayAnswer && shown?.state.forced && preferences().answersForced)
        this.send(shown.state.legal[0], shown.state.version);
    };
    const { least, most, shareOfClock } = PONDERING_MS;
    const wait = Math.min(least + Math.random() * (most - least), this.msLeft() * shareOfClock);
    clearTimeout(this.pondering);
    this.pondering = window.setTimeout(answer, wait);
    this.device.changed();
  }

  /** @param {Json} command @param {string} label */
  async give(command, label) {
    const { state } = /** @type {Update} */ (this.shown);
    const waste = preferences().warnsOfWaste && this.stage?.module.caution?.(command, state);
    if (waste && !(await confirmed(waste, label))) return this.draw();
    this.send(command, state.version);
  }

  async resign() {
    if (await confirmed("Resign this match?", "Resign")) this.send({ type: "Resign" }, null);
  }

  /** @param {Json} command @param {number | null} expect */
  send(command, expect) {
    if (this.connection.pending) return this.warn("Your last move is still on its way.", true);
    this.warn(null);
    this.connection.move(command, { expect });
    this.pacer.wake();
    this.draw();
  }

  /** @param {{ok: boolean, version: number, error: Refusal | null}} reply */
  answer({ ok, version, error }) {
    if (this.isTroubled) this.warn(null);
    this.forms.answered(ok);
    if (!error) this.answered = version;
    else if (error.code === "stale") this.warn(STALE);
    else {
      const rule = error.rule && this.newest && ruleLink(this.newest.game, error.rule);
      this.warn([
        this.rename(toYou(forPlayers(error.message), this.seat ?? -1)),
        rule && [" See ", rule, "."],
      ]);
    }
    if (this.pacer.held) return;
    this.draw();
    if (ok) this.pacer.run();
  }

  /** Opens an earlier moment, or with null comes back to the present. @param {Update | null} past */
  lookBack(past) {
    const wasAway = this.past !== null;
    this.past = past;
    if (past) this.pacer.hold();
    this.draw(true);
    if (!past) this.pacer.resume();
    if (!past) this.stage?.board.focus();
    else if (!wasAway) this.winder.querySelector("button")?.focus();
    scrollTo(0, 0);
  }

  /** @param {boolean} [jumped] */
  draw(jumped = false) {
    const { past, stage, seat, device } = this;
    const update = past ?? this.shown;
    if (!update || !stage) return;
    const { state, names, labels } = update;
    const isBehind = this.pacer.queue.length > 0;
    const isSending = this.connection.pending || state.version < this.answered;
    const excuse = past
      ? `Looking back. ${past.told.slice(-8).join(" ")}`
      : state.legal.length > 0 &&
        (isBehind ? "Showing what has happened…" : isSending && "Sending your move…");
    const legal = excuse || state.paused ? [] : state.legal;
    this.isAsking = legal.length > 0;
    const { version, status } = state;
    Object.assign(device.page.dataset, { version, status, asked: this.isAsking });
    const isToBePassed = device.isToBePassed(state);
    const words = isToBePassed ? KEEP_HOLD : headline(device.match, update, device.notice);
    fill(this.banner, excuse || [words, this.presence.note]);
    this.skip.hidden = !(isBehind || isToBePassed) || past !== null;
    const purpose = isToBePassed && !isBehind ? "Hide it now" : "Skip";
    if (this.skip.textContent !== purpose) fill(this.skip, purpose);
    this.winder.hidden = !past;
    stage.actions.hidden = Boolean(past || state.result || !state.view);
    fill(
      this.roster,
      roster(update, seat, (each) => this.presence.marker(each)),
    );
    this.drawClocks();
    const forms = this.shown?.state.forms ?? [];
    this.forms.show(forms);
    this.forms.element.hidden = Boolean(past || state.paused);
    const listed = legal.slice(0, legal.length - forms.length); // The rest are the forms' examples.
    if (state.view) stage.show({ ...state, legal: listed, names, seat, jumped }, labels);
  }

  drawClocks() {
    this.device.alerts.time(this.msLeft());
    if (this.newest) fill(this.clocks, clocks(this.newest, this.now()));
  }

  /** @param {TableModule} module @param {string} game */
  layOut(module, game) {
    const stage = new Stage(module, (command, label) => this.give(command, label), {
      labels: async (places) =>
        (await this.connection.labels(places, this.shown?.state.version))?.map(this.rename) ?? null,
      previews: (places) => this.connection.previews(places, this.shown?.state.version),
      sequel: (place) => this.connection.sequel(place, this.shown?.state.version),
    });
    const { story } = this;
    const banner = html("div", { class: "banner" }, this.banner, this.clocks, this.skip);
    const texts = dock(stage.hint, stage.help, story.caption);
    const side = html(
      "aside",
      {},
      html("section", { class: "panel" }, html("h1", {}, titled(game)), this.roster, texts),
      panel(
        "What happened",
        story.element,
        html("button", { onclick: () => story.step(this.past, -1) }, "Look back"),
      ),
      primer(game, module),
      settings(() => this.pacer.run()),
      this.agreement.button,
      this.seat !== null &&
        html("button", { class: "resign", onclick: () => this.resign() }, "Resign"),
    );
    const asking = html("div", { class: "asking" }, banner, stage.actions, this.winder);
    asking.append(this.agreement.question);
    fill(
      this.element,
      html("div", {}, asking, this.forms.element, this.ending.element, stage.board),
      side,
    );
    return stage;
  }
}
