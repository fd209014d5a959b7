/** A tournament's standings, pairings and bracket. */

import { html } from "../dom.js";
import { halves, roundName } from "./words.js";

/** @typedef {(player: string) => Child} Namer */

/** @param {TournamentView} view @param {TournamentView["standings"]} shown @param {Namer} name */
export function standings({ format, round }, shown, name) {
  const hasTieBreaks = format !== "knockout";
  /** @param {string} title @param {string} letters */
  const short = (title, letters) => html("abbr", { title }, letters);
  const tieBreaks = [short("Buchholz", "Buch."), short("Sonneborn-Berger", "S-B")];
  const rows = shown.map((each) => {
    const who = [name(each.player), each.withdrawn && html("i", { class: "quiet" }, " withdrawn")];
    const figures = hasTieBreaks ? [each.points, each.buchholz, each.sonneborn_berger] : [];
    return row("td", [round ? each.rank : "", who, ...figures.map(halves)]);
  });
  const head = row("th", ["Rank", "Player", ...(hasTieBreaks ? ["Points", ...tieBreaks] : [])]);
  return html("table", { class: "standings" }, html("thead", {}, head), html("tbody", {}, rows));
}

/** @param {"th" | "td"} tag @param {Child[]} cells */
function row(tag, cells) {
  return html(
    "tr",
    {},
    cells.map((cell) => html(tag, {}, cell)),
  );
}

/** @param {TournamentView} view @param {TournamentPairing[]} pairings @param {Namer} name */
export function boards(view, pairings, name) {
  return html(
    "div",
    { class: "pairings" },
    pairings.map((each) => card(view, each, name)),
  );
}

/** A series shows its score, and a single match the points that it gave.
 * @param {TournamentView} view @param {TournamentPairing} pairing @param {Namer} name */
function card({ best_of }, { players, matches, playing, score, points, through }, name) {
  const figures = (best_of > 1 && score.some(Boolean) ? score : points) ?? [];
  const lines = players.map((player, seat) => {
    const hasWon = through ? through === player : points?.[seat] === 1;
    const figure = seat in figures && players.length > 1 && halves(figures[seat]);
    const classes = ["side", hasWon && "won"];
    return html("div", { class: classes }, html("span", {}, name(player)), html("b", {}, figure));
  });
  const links = matches.map((match, number) => {
    const isLive = playing && number === matches.length - 1;
    const words = isLive ? "Watch" : matches.length > 1 ? `Match ${number + 1}` : "See the match";
    return html("a", { href: `#/match/${match}` }, words);
  });
  const foot = players.length === 1 ? "Bye" : links;
  return html("div", { class: "pairing" }, lines, html("div", { class: "foot quiet" }, foot));
}

/** The last `columns` rounds at most, each board beside the two that feed it.
 * @param {TournamentView} view @param {Namer} name @param {number} columns */
export function bracket(view, name, columns) {
  const played = [...view.earlier, view.pairings];
  const first = Math.max(0, view.rounds - columns);
  const rounds = Array.from({ length: view.rounds - first }, (_, column) => {
    const at = first + column;
    const slots = Array.from({ length: 2 ** (view.rounds - 1 - at) }, (_, board) => {
      const pairing = played[at]?.find((each) => each.board === board);
      const known = (played[at - 1] ?? []).filter((e) => e.board >> 1 === board && e.through);
      const coming = known.map((each) => html("div", { class: "side" }, name(`${each.through}`)));
      const empty = html("div", { class: "foot quiet" }, played[at] ? "Nobody" : "To be played");
      const content = pairing
        ? card(view, pairing, name)
        : html("div", { class: "pairing vacant" }, coming, empty);
      return html("div", { class: "slot" }, content);
    });
    return html("div", { class: "round" }, html("h3", {}, roundName(view, at + 1)), slots);
  });
  const region = { class: "bracket", tabindex: 0, role: "group", "aria-label": "The bracket" };
  return html("div", region, rounds);
}
