/** Tournaments in the console: creating one, running it and correcting it. */

import { fill, html } from "../dom.js";
import { choice, optionFields, typed } from "../pages/fields.js";
import { titled } from "../text.js";
import { progress, roundName, terms } from "../tournaments/words.js";
import { confirmed, noticeBoard, once, panel } from "../widgets.js";
import { ask, observe, send } from "./desk.js";
import { action, link, loading, paged, routeTo, table, when } from "./parts.js";

/** @import { Done } from "./parts.js" */

const PUBLIC = "Players may see the reason.";

export async function tournamentDesk() {
  const { games } = await ask("ListGames");
  return [
    html("h1", {}, "Tournaments"),
    creation(games.filter((/** @type {GameInfo} */ game) => game.seats.includes(2))),
    tournamentList("The newest tournaments", {}),
  ];
}

/** @param {string} title @param {Json} filters Those of `ListTournaments`. */
export function tournamentList(title, filters) {
  /** @param {string} cursor @returns {Promise<[Json[], Json]>} */
  const fetchPage = async (cursor) => {
    const { tournaments, next } = await ask("ListTournaments", { ...filters, cursor });
    return [tournaments, next];
  };
  /** @param {Json} each */
  const row = (each) => [
    [link("tournament", each.tournament), " ", html("bdi", {}, each.title)],
    terms(each),
    each.players,
    progress(each),
    when(each.created),
  ];
  const headings = ["Tournament", "Terms", "Players", "Status", "Created"];
  const draw = (/** @type {Json[]} */ all) => table(headings, all.map(row), "There are none.");
  return loading(title, () => paged(fetchPage, draw));
}

/** @param {GameInfo[]} games */
function creation(games) {
  const whole = { type: "number", min: 1 };
  const id = typed("Id", { required: true, pattern: "[\\w.:\\-]+", maxlength: 128 });
  const game = choice(
    "Game",
    games.map((each) => [titled(each.name), each]),
  );
  const fields = {
    title: typed("Title", { maxlength: 128 }),
    format: choice(
      "Format",
      ["swiss", "round_robin", "knockout"].map((each) => [titled(each), each]),
    ),
    rounds: typed("Rounds", { ...whole, value: 5 }),
    best_of: typed("Best of", { ...whole, value: 1 }),
    pool: typed("Pool", { placeholder: "None" }),
    sit_seconds: typed("Seconds to sit down", { ...whole, placeholder: "Usual" }),
    starts_at: typed("Starts by itself at (your time)", { type: "datetime-local" }),
  };
  const perMove = typed("Seconds a move", { ...whole, placeholder: "Usual" });
  let options = optionFields(game.read());
  const ofGame = html("div", {}, options.element);
  game.element.addEventListener("change", () => {
    options = optionFields(game.read());
    fill(ofGame, options.element);
  });
  fields.format.element.addEventListener("change", () => {
    fields.rounds.element.hidden = fields.format.read() !== "swiss";
  });
  const notice = noticeBoard();
  const onsubmit = once(notice, async () => {
    const given = Object.fromEntries(Object.entries(fields).map(([k, each]) => [k, each.read()]));
    await send({ tournament: id.read() }, "CreateTournament", {
      ...given,
      game: game.read().name,
      options: options.read(),
      rounds: given.format === "swiss" ? given.rounds : undefined,
      clock: perMove.read() && { move_seconds: perMove.read() },
      starts_at: given.starts_at && Date.parse(given.starts_at),
    });
    location.hash = routeTo("tournament", id.read());
  });
  const inputs = [id, game, ...Object.values(fields), perMove].map((each) => each.element);
  const submit = html("button", { class: "primary" }, "Create the tournament");
  const form = html("form", { class: "fields", onsubmit }, inputs, ofGame, submit);
  return panel("A new tournament", form, notice);
}

/** @param {string} tournament @param {Done} done */
export async function tournamentFile(tournament, done) {
  /** @type {{view: TournamentView}} */
  const { view } = await observe({ tournament });
  const notice = noticeBoard();
  const standings = view.standings.map(({ rank, player, points, withdrawn }) => [
    rank,
    [link("player", player), withdrawn && " (withdrawn)"],
    points,
  ]);
  const rounds = [...view.earlier, view.pairings].reverse().map((pairings, back) => {
    const rows = pairings.map(({ players, points, matches }) => [
      players.map((each, seat) => [seat > 0 && " v ", link("player", each)]),
      points?.join(" – ") ?? "Playing",
      matches.length ? matches.map((each) => html("div", {}, link("match", each))) : "Bye",
    ]);
    const content = table(["Players", "Points", "Matches"], rows, "");
    return view.round > 0 && panel(roundName(view, view.round - back), content);
  });
  return [
    html("h1", {}, "Tournament ", html("bdi", {}, view.title ?? tournament)),
    panel(
      `${terms(view)} · ${progress(view)}`,
      view.note && html("p", {}, view.note),
      html("p", {}, html("a", { href: `#/tournament/${tournament}` }, "The players' page")),
      html("div", { class: "fields" }, actions(tournament, view, notice, done)),
      notice,
    ),
    panel("Standings", table(["Rank", "Player", "Points"], standings, "Nobody has entered.")),
    rounds,
  ];
}

/** Those that the tournament's status allows.
 * @param {string} tournament @param {TournamentView} view @param {HTMLElement} notice @param {Done} done */
function actions(tournament, { status, paused, round, format }, notice, done) {
  /** @param {string} type @param {string} news @param {() => Json} [read] */
  const sending = (type, news, read) => async (/** @type {string | undefined} */ reason) => {
    await send({ tournament }, type, { ...read?.(), reason });
    done(news);
  };
  const who = typed("Player id", { required: true });
  const player = () => ({ player: who.read() });
  /** For a command that takes no reason.
   * @param {string} label @param {string} question @param {ReturnType<typeof sending>} work @param {Child} [field] */
  const asking = (label, question, work, field) => {
    const onclick = once(notice, async () => {
      const details = field && html("p", { class: "fields" }, field);
      if (await confirmed(question, label, details)) await work(undefined);
    });
    return html("button", { onclick }, label);
  };
  const which = typed("Round", { type: "number", min: 1, max: round, value: round });
  const results = ["win", "draw", "loss"].filter(
    (each) => each !== "draw" || format !== "knockout",
  );
  const result = choice(
    "Their result",
    results.map((each) => [titled(each), each]),
  );
  const correct = action(
    "Correct a result",
    `The opponent gets the opposite result. Rounds that were already paired stay as they are. ${PUBLIC}`,
    sending("AdjudicatePairing", "The result is corrected.", () => ({
      ...player(),
      round: which.read(),
      result: result.read(),
    })),
    [which, who, result],
  );
  if (status === "finished" || status === "aborted") return round > 0 && correct;
  return [
    status === "open" && [
      asking(
        "Start",
        "Close the entries, and start?",
        sending("StartTournament", "It has started."),
      ),
      asking(
        "Enter a player",
        "Who is to be entered?",
        sending("EnterTournament", "The player is entered.", player),
        who.element,
      ),
    ],
    asking(
      "Withdraw a player",
      "Who is to be withdrawn? A match that they have been given still counts.",
      sending("WithdrawFromTournament", "The player is withdrawn.", player),
      who.element,
    ),
    round > 0 && correct,
    paused
      ? action("Resume", `The rounds go on. ${PUBLIC}`, sending("ResumeTournament", "It goes on."))
      : action(
          "Pause",
          `The present round is played out, and the next is not paired. ${PUBLIC}`,
          sending("PauseTournament", "The tournament is paused."),
        ),
    action(
      "Abort",
      `The tournament ends for good, and its unfinished matches are aborted. ${PUBLIC}`,
      sending("AbortTournament", "The tournament is aborted."),
    ),
  ];
}
