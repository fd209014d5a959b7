/** Where a match stands: whose turn it is and what is asked, or how it ended, and what to do next. */

import { call } from "../api.js";
import { badge, html } from "../dom.js";
import { anyToken, kept, mySeats } from "../seats.js";
import { copier, once } from "../widgets.js";
import { rematch } from "./rematch.js";

/** @param {string} match @param {Update} update @param {HTMLElement} notice @returns {Child} */
export function headline(match, update, notice) {
  const { state, names } = update;
  if (state.result) return [outcome(state.result, names), afterwards(match, update, notice)];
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
function outcome({ ranks, reason }, names) {
  const first = names.flatMap((_, seat) => (ranks?.[seat] === 1 ? [seat] : []));
  const verb = first.length > 1 ? "draw" : first.length ? "wins" : "No result";
  const why = reason === "adjudicated" ? "decided by the host" : reason.replaceAll("_", " ");
  return [html("strong", {}, badges(first, names), verb), ` (${why}).`];
}

/** @param {string} match @param {Update} update @param {HTMLElement} notice */
function afterwards(match, update, notice) {
  const onclick = once(notice, () => rematch(match, update));
  return html(
    "div",
    { class: "fields" },
    anyToken(match) && html("button", { class: "primary", onclick }, "Rematch"),
    html("a", { class: "button", href: `#/replay/${match}` }, "Replay, audit and download"),
  );
}

/** @param {string} match @param {Update} update @param {HTMLElement} notice */
function waitingRoom(match, { game }, notice) {
  const { invitations, host } = kept(match);
  const links = Object.entries(invitations).map(([seat, invitation]) => {
    const value = new URL(`#/join/${match}/${invitation}/${game}`, location.href).href;
    const link = html("input", { readonly: true, value, onfocus: () => link.select() });
    const label = `Send this link to whoever takes seat ${seat}. It works once.`;
    return html(
      "div",
      { class: "invitation fields" },
      html("label", {}, html("span", {}, label), link),
      copier(link, "Copy the link"),
    );
  });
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
