/** One tournament: entering it, and its live standings, pairings or bracket. */

import { gateway, Refused, site } from "../api.js";
import { fill, html } from "../dom.js";
import { callAsPlayer, namesOf, player, playerName } from "../player/identity.js";
import { nameForm } from "../player/name.js";
import { download } from "../replay/proof.js";
import { counted, duration } from "../text.js";
import { confirmed, entitle, noticeBoard, once, panel } from "../widgets.js";
import { escort, isTakingPart, ownPairing } from "./escort.js";
import { boards, bracket, standings } from "./tables.js";
import { progress, roundName, terms } from "./words.js";

/** Of the standings, until more are asked for. The pairings show as many players. */
const ROWS = 64;

/** @param {HTMLElement} page @param {string} id @param {AbortSignal} leaving */
export function tournamentPage(page, id, leaving) {
  const screen = new Screen(page, id, leaving);
  const socket = gateway.followTournament(id, {
    token: site.pass,
    onUpdate({ state }) {
      fill(screen.trouble);
      screen.show(state);
    },
    onTrouble: (error) => fill(screen.trouble, error.message),
  });
  leaving.addEventListener("abort", () => socket.close());
}

class Screen {
  rows = ROWS;
  /** @type {Map<string, string | undefined>} */
  names = new Map();
  /** @type {{version: number, view: TournamentView} | null} */
  state = null;
  /** What `own` shows, so that it is not redrawn under someone who is typing their name. */
  situation = "";

  /** @param {HTMLElement} page @param {string} id @param {AbortSignal} leaving */
  constructor(page, id, leaving) {
    this.id = id;
    this.leaving = leaving;
    this.trouble = noticeBoard();
    this.notice = noticeBoard();
    this.heading = html("header", {}, html("p", { class: "quiet" }, "Opening the tournament…"));
    this.own = html("section", { class: "panel own" });
    this.tables = html("div", { class: "tables" });
    this.proof = html("div");
    const parts = [this.heading, this.trouble, this.own, this.tables, this.proof];
    fill(page, html("div", { class: "tournament" }, parts));
  }

  /** @param {{version: number, view: TournamentView}} state */
  async show(state) {
    if (this.leaving.aborted || state.version < (this.state?.version ?? 0)) return;
    this.state = state;
    const { view } = state;
    if (isTakingPart(view, player()?.id)) escort(this.id, state.version);
    // A first drawing finds out which names are needed.
    /** @type {string[]} */
    const unknown = [];
    this.tablesOf(view, (id) => !this.names.has(id) && unknown.push(id));
    const found = await namesOf(unknown);
    for (const id of unknown) this.names.set(id, found.get(id));
    if (state === this.state && !this.leaving.aborted) this.draw(view);
  }

  /** @param {TournamentView} view */
  draw(view) {
    const me = player()?.id;
    entitle(view.title ?? this.id);
    const players = counted(view.standings.length, "player");
    fill(
      this.heading,
      html("h1", {}, html("bdi", {}, view.title ?? this.id)),
      html("p", { class: "quiet" }, `${terms(view)} · ${players}`),
      html("p", { class: "progress" }, progress(view)),
      view.note && html("p", { class: "quiet" }, view.note),
    );
    const isOver = view.status === "finished" || view.status === "aborted";
    if (isOver && !view.pairings.some((each) => each.playing) && !this.proof.hasChildNodes())
      fill(this.proof, proofPanel(this.id));
    const own = html("div", {}, this.ownPart(view, me));
    if (own.textContent !== this.situation)
      fill(this.own, own.hasChildNodes() && [own, this.notice]);
    this.situation = own.textContent ?? "";
    const scrolled = this.tables.querySelector(".bracket")?.scrollLeft;
    const opened = this.tables.querySelector("details")?.open;
    const you = () => [" ", html("b", { class: "tag" }, "you")];
    /** @param {string} id */
    const name = (id) => [playerName(id, this.names.get(id)), id === me && you()];
    fill(this.tables, this.tablesOf(view, name));
    this.tables.querySelector(".bracket")?.scrollTo({ left: scrolled });
    this.tables.querySelector("details")?.toggleAttribute("open", opened === true);
  }

  /** @param {TournamentView} view @param {import("./tables.js").Namer} name */
  tablesOf(view, name) {
    const me = player()?.id ?? "";
    const ranked = view.standings.filter((each, at) => at < this.rows || each.player === me);
    const onclick = () => {
      this.rows *= 2;
      if (this.state) this.show(this.state);
    };
    const more = ranked.length < view.standings.length && html("button", { onclick }, "Show more");
    if (!view.round) {
      const entrants = ranked.map((each) => html("li", {}, name(each.player)));
      const list = html("ul", { class: "entrants" }, entrants);
      return panel("Players", entrants.length ? list : "Nobody has entered yet.", more);
    }
    const table = panel("Standings", standings(view, ranked, name), more);
    /** @param {TournamentPairing[]} all */
    const some = (all) => all.filter((each, at) => 2 * at < this.rows || each.players.includes(me));
    const columns = Math.log2(this.rows);
    if (view.format === "knockout" && view.round > view.rounds - columns)
      return [panel("Bracket", bracket(view, name, columns)), table];
    const earlier = view.earlier.map((each, at) => [
      html("h3", {}, roundName(view, at + 1)),
      boards(view, some(each), name),
    ]);
    const cards = boards(view, some(view.pairings), name);
    const past = html("details", {}, html("summary", {}, "Earlier rounds"), earlier.reverse());
    return [table, panel(roundName(view, view.round), cards, earlier.length > 0 && past)];
  }

  /** What the visitor can do, or must wait for.
   * @param {TournamentView} view @param {string | undefined} me @returns {Child} */
  ownPart(view, me) {
    const say = (/** @type {string} */ words) => html("p", {}, words);
    const standing = view.standings.find((each) => each.player === me);
    const enter = () => this.send("EnterTournament");
    if (view.status === "open" && !standing) {
      if (view.standings.length >= view.capacity) return say("This tournament is full.");
      if (!me && view.pool) return say("Sign in to enter. Guests cannot play in a pool.");
      if (!me) return [say("Choose a name to enter."), nameForm(null, "Enter", enter)];
      return html("button", { class: "primary", onclick: once(this.notice, enter) }, "Enter");
    }
    if (!standing || view.status === "aborted") return null;
    if (view.status === "finished")
      return say(
        standing.rank === 1 ? "You came first!" : `You finished in place ${standing.rank}.`,
      );
    const withdraw = once(this.notice, async () => {
      const question = "Withdraw? You cannot enter again, and your present match still counts.";
      if (view.status === "open" || (await confirmed(question, "Withdraw")))
        await this.send("WithdrawFromTournament");
    });
    const match = ownPairing(view, me)?.match;
    const isOut = standing.withdrawn || isKnockedOut(view, standing.player);
    const buttons = html(
      "div",
      { class: "fields" },
      match && html("a", { class: "button call", href: `#/match/${match}` }, "Go to your match"),
      !isOut && html("button", { onclick: withdraw }, "Withdraw"),
    );
    const time = `You have ${duration(Math.round(view.sit_seconds))} to sit down, or you lose the match.`;
    if (match) return [say(`Your match is on. ${time}`), buttons];
    if (isOut) return say(standing.withdrawn ? "You are withdrawn." : "You are knocked out.");
    const waiting = view.status === "open" ? "You have entered." : "Waiting for your next match.";
    return [
      say(`${waiting} Keep this page open, and it takes you to each match. ${time}`),
      buttons,
    ];
  }

  /** @param {string} type */
  async send(type) {
    const reply = await callAsPlayer(`tournaments/${this.id}/commands`, { command: { type } });
    if (!reply.ok) throw new Refused(reply.error);
    if (type === "EnterTournament") escort(this.id, reply.version);
    if (reply.view) await this.show(reply);
  }
}

/** A plain link would not do, since a site may ask for a token. @param {string} id */
function proofPanel(id) {
  const notice = noticeBoard();
  const onclick = once(notice, async () => {
    const answer = await gateway.request(`tournaments/${id}/log`);
    download(`${id}.jsonl`, await answer.blob(), "").click();
  });
  const how = [
    "One file holds the draw, the pairings and every match. To check that they kept the rules, run ",
    html("code", {}, `turnlog audit ${id}.jsonl`),
    ".",
  ];
  const button = html("button", { onclick }, "Download the tournament");
  return panel("Anyone can verify it", html("p", {}, how), button, notice);
}

/** @param {TournamentView} view @param {string} id */
function isKnockedOut({ format, round, pairings }, id) {
  const own = pairings.find((each) => each.players.includes(id));
  return (
    format === "knockout" && round > 0 && (!own || (own.points !== null && own.through !== id))
  );
}
