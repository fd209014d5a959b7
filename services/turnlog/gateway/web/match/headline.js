/** Where a match stands: whose turn it is and what is asked, or how it ended, and what to do next. */

import { call } from "../api.js";
import { badge, html } from "../dom.js";
import { anyToken, creationOf, kept, mySeats } from "../seats.js";
import { ending, leaders, VOID } from "../text.js";
import { linkToCopy, once } from "../widgets.js";
import { YOU } from "./naming.js";
import { calledOffAfter, rematch } from "./rematch.js";

/** @param {string} match @param {Update} update @param {HTMLElement} notice @returns {Child} */
export function headline(match, update, notice) {
  const { state, names } = update;
  const follows = calledOffAfter(match, update);
  if (follows) {
    const back = html("a", { href: `#/match/${follows}` }, "Back to the last match");
    return ["The rematch was declined or called off. ", back];
  }
  if (state.result) {
    const words = outcome(state.result, names);
    const voided = [
      html("strong", { class: "void" }, VOID),
      " It had ended: ",
      html("s", {}, words),
    ];
    return [state.voided ? voided : words, afterwards(match, update, notice)];
  }
  if (state.paused)
    return [html("strong", {}, "Paused. "), "The host has stopped the match and its clocks."];
  if (state.status === "open") return waitingRoom(match, update, notice);
  if (state.legal.length) return [html("strong", {}, "Your move. "), state.prompt];
  if (!state.waiting.length) return "A timed effect is resolving…";
  return ["Waiting for ", badges(state.waiting, names)];
}

/** @param {number[]} seats @param {string[]} names */
function badges(seats, names) {
  return seats.map((seat) => [badge(seat, names), " "]);
}

/** @param {Result} result @param {string[]} names */
function outcome(result, names) {
  const { first, drew } = leaders(result);
  const nobody = result.ranks ? "The game is lost" : "No result";
  const wins = names[first[0]] === YOU ? "win" : "wins";
  const verb = drew ? "draw" : ([nobody, wins][first.length] ?? "win");
  return [html("strong", {}, badges(first, names), verb), ` (${ending(result.reason)}).`];
}

/** @param {string} match @param {Update} update @param {HTMLElement} notice */
function afterwards(match, update, notice) {
  const onclick = once(notice, () => rematch(match, update));
  const seek = once(notice, async () => {
    const pool = (await creationOf(match))?.pool;
    location.hash = `#/seek/${update.game}${pool ? `/${pool}` : ""}`;
  });
  const isLetDown = update.state.result?.reason === "unplayed";
  const next = isLetDown
    ? html("button", { class: "primary", onclick: seek }, "Find another opponent")
    : html("button", { class: "primary", onclick }, "Rematch");
  return html(
    "div",
    { class: "fields" },
    anyToken(match) && next,
    html("a", { class: "button", href: `#/replay/${match}` }, "Replay, audit and download"),
  );
}

/** @param {string} match @param {Update} update @param {HTMLElement} notice */
function waitingRoom(match, { game }, notice) {
  const { invitations, host } = kept(match);
  const links = Object.entries(invitations).map(([seat, invitation]) =>
    linkToCopy(
      `Send this link to whoever is to be Player ${Number(seat) + 1}. It works once.`,
      `join/${match}/${invitation}/${game}`,
    ),
  );
  const cancel = once(notice, async () => {
    await call(`matches/${match}/cancel`, {}, host);
    location.hash = "#/";
  });
  return [
    mySeats(match).length ? "You are seated. " : "",
    "Waiting for every seat to be taken.",
    links,
    host &&
      html("div", { class: "fields" }, html("button", { onclick: cancel }, "Cancel the match")),
  ];
}
