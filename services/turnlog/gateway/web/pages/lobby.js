/** The lobby: start a match, return to one, watch one, and see the ratings. */

import { call } from "../api.js";
import { badge, fill, html } from "../dom.js";
import { join, keep, mySeats } from "../seats.js";
import { titled } from "../text.js";
import { choice, optionFields, seatFields } from "./fields.js";

/** @typedef {{who: string, brings: Json}} Plan */

/** @param {HTMLElement} page */
export async function lobbyPage(page) {
  const [{ games }, { matches }, { ratings }] = await Promise.all(
    ["games", "matches", "ratings"].map((path) => call(path)),
  );
  const form = html("div");
  const notice = html("p", { class: "notice", role: "alert" });
  /** @param {Json} game @param {Plan[]} plans @param {Json} [more] */
  const start = (game, plans, more) =>
    create(game, plans, more).catch((error) => fill(notice, error.message).scrollIntoView());
  /** @param {Json} game */
  const card = (game) => {
    const bot = game.bots.includes("greedy") ? "greedy" : "random";
    /** @param {string} who */
    const quick = (who) => () =>
      start(
        game,
        [...Array(game.seats[0]).keys()].map((seat) => ({ who: seat ? who : "here", brings: {} })),
      );
    const customise = () => fill(form, setUp(game, start)).querySelector("select")?.focus();
    return html(
      "article",
      { class: "panel game", "data-game": game.name },
      html("h2", {}, titled(game.name)),
      html("p", {}, game.summary),
      html("button", { class: "primary", onclick: quick(bot) }, "Play a bot"),
      html("button", { onclick: quick("friend") }, "Invite a friend"),
      html("button", { onclick: customise }, "Set up…"),
    );
  };
  fill(
    page,
    html("h1", {}, "Choose a game"),
    html("div", { class: "games" }, games.map(card)),
    notice,
    form,
    html("div", { class: "columns" }, matchList(matches), ratingList(ratings)),
  );
}

/** @param {Json} game @param {Plan[]} plans @param {Json} [more] */
async function create(game, plans, more = {}) {
  const isBot = (/** @type {string} */ who) => game.bots.includes(who);
  const seats = plans.map(({ who, brings }) => (isBot(who) ? { ...brings, bot: who } : brings));
  const { match, invitations } = await call("matches", { game: game.name, seats, ...more });
  const alone = plans.filter(({ who }) => who === "here").length === 1;
  for (const [seat, { who }] of plans.entries()) {
    if (who === "here") await join(match, invitations[seat], { rated: alone });
    if (who === "friend") keep(match, (record) => (record.invitations[seat] = invitations[seat]));
  }
  location.hash = `#/match/${match}`;
}

/** @param {Json} game @param {(game: Json, plans: Plan[], more: Json) => void} start */
function setUp(game, start) {
  /** @type {[string, string][]} */
  const people = [
    ["This device", "here"],
    ["A friend, by link", "friend"],
  ];
  const bots = game.bots.map((/** @type {string} */ bot) => [`${titled(bot)} bot`, bot]);
  const count = choice(
    "Seats",
    game.seats.map((/** @type {number} */ n) => [`${n}`, n]),
  );
  const options = optionFields(game);
  /** @type {[string, Json][]} */
  const times = [30, 120, 600].map((seconds) => [`${seconds} s a move`, seconds]);
  const clock = choice("Clock", [["None", null], ...times]);
  const late = choice("Out of time", [
    ["A default move", "default_move"],
    ["Forfeit", "forfeit"],
  ]);
  const pack = choice("Pack", [
    ["Shipped", null],
    ...game.packs.map((/** @type {string} */ n) => [n, n]),
  ]);
  const seats = [...Array(Math.max(...game.seats)).keys()].map((seat) => {
    const who = choice(
      `Seat ${seat}`,
      [...people, ...bots],
      seat ? (game.bots[1] ?? "random") : "here",
    );
    const brings = seatFields(game);
    return { who, brings, row: html("div", { class: "fields" }, who.element, brings.element) };
  });
  const showSeats = () => {
    for (const [seat, { row }] of seats.entries()) row.hidden = seat >= count.read();
  };
  showSeats();
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    const plans = seats
      .slice(0, count.read())
      .map((s) => ({ who: s.who.read(), brings: s.brings.read() }));
    const timed = clock.read() && { move_seconds: clock.read(), on_timeout: late.read() };
    start(game, plans, { options: options.read(), clock: timed, pack: pack.read() });
  };
  return html(
    "form",
    { class: "panel set-up", onchange: showSeats, onsubmit: submit },
    html("h2", {}, `Set up ${game.name}`),
    html(
      "div",
      { class: "fields" },
      count.element,
      options.element,
      clock.element,
      late.element,
      game.packs.length > 0 && pack.element,
    ),
    seats.map(({ row }) => row),
    html(
      "p",
      { class: "quiet" },
      "With several seats on this device, a hand-over screen comes between them.",
    ),
    html("button", { class: "primary" }, "Start"),
  );
}

/** @param {Json[]} matches */
function matchList(matches) {
  const rows = matches.map((each) => {
    /** @type {string[]} */
    const names = each.players.map(
      (/** @type {string | null} */ player, /** @type {number} */ seat) =>
        player ?? (each.bots[seat] ? `${each.bots[seat]} bot` : `Seat ${seat}`),
    );
    const verb = each.result ? "Replay" : mySeats(each.match).length ? "Return" : "Watch";
    return html(
      "li",
      {},
      html(
        "a",
        { href: `#/${each.result ? "replay" : "match"}/${each.match}` },
        `${verb} ${each.game}`,
      ),
      names.map((_, seat) => badge(seat, names)),
      html("bdi", { class: "quiet" }, [each.status, ...Object.values(each.labels)].join(" · ")),
    );
  });
  const list = rows.length ? html("ul", { class: "rows" }, rows) : html("p", {}, "None yet.");
  return html("section", { class: "panel" }, html("h2", {}, "Matches"), list);
}

/** @param {Json[]} ratings */
function ratingList(ratings) {
  /** @param {"th" | "td"} tag @param {Child[]} cells */
  const row = (tag, cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  const rows = ratings.map((r) =>
    row("td", [r.game, html("bdi", {}, r.player), r.rating.toFixed(1), r.matches]),
  );
  const table = html("table", {}, row("th", ["Game", "Player", "Rating", "Matches"]), rows);
  const none = html("p", {}, "No rated match has been played.");
  return html("section", { class: "panel" }, html("h2", {}, "Ratings"), rows.length ? table : none);
}
