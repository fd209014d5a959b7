/** Playing again. Whoever is on another device comes to the same new match by asking too. */

import { call } from "../api.js";
import { fill, html } from "../dom.js";
import { anyToken, join, keep, kept, start } from "../seats.js";
import { once } from "../widgets.js";

const POLL_MS = 3000;
const MAX_POLLS = 100;

/** Whether it was played to a result, from this device and by someone elsewhere.
 * @param {string} match @param {Update} update */
function isShared(match, { state }) {
  const own = kept(match).seats;
  const isElsewhere = state.seats.some(({ bot }, seat) => !bot && !own[seat]);
  return state.status === "finished" && isElsewhere && Boolean(anyToken(match));
}

/** @param {string} match @param {Update} update */
export async function rematch(match, update) {
  if (isShared(match, update)) return askAgain(match);
  return start(kept(match).plan ?? (await planOf(match)));
}

/** Offers or accepts the rematch of a match that was shared. @param {string} match */
async function askAgain(match) {
  const { plan, seats, names } = kept(match);
  let next = "";
  for (const [seat, { token, brings }] of Object.entries(seats)) {
    const asked = await call(`matches/${match}/rematch`, {}, token);
    next = asked.match;
    if (kept(next).seats[seat]) continue;
    keep(next, (record) =>
      Object.assign(record, { plan, names, host: asked.host_token, follows: match }),
    );
    await join(next, asked.invitation, {
      brings: { ...plan?.seats[Number(seat)].brings, ...brings },
      rated: Object.keys(seats).length === 1,
    });
  }
  location.hash = `#/match/${next}`;
}

/** The match that this one was to follow, if it is a rematch that was called off.
 * @param {string} match @param {Update} update */
export function calledOffAfter(match, { state }) {
  return state.result && !state.view ? kept(match).follows : undefined;
}

/** For a few minutes, shows in `box` whether a rematch is on offer, also after one was called off.
 * @param {HTMLElement} box @param {string} shown The page's match. @param {Update} update
 * @param {HTMLElement} notice @param {() => boolean} hasLeft */
export async function watchOffers(box, shown, update, notice, hasLeft) {
  const match = isShared(shown, update) ? shown : calledOffAfter(shown, update);
  if (!match) return;
  const path = `matches/${match}/rematch`;
  const accept = once(notice, () => askAgain(match));
  const decline = once(notice, async () => {
    await call(`${path}/decline`, {}, anyToken(match));
    fill(box);
  });
  const offer = [
    html("strong", {}, "A rematch is on offer."),
    html("button", { class: "primary", onclick: accept }, "Accept"),
    html("button", { onclick: decline }, "Decline"),
  ];
  for (let polls = 0; polls < MAX_POLLS && !hasLeft(); polls++) {
    const answer = await call(path, null, anyToken(match)).catch(() => null);
    if (answer && answer.offered !== box.hasChildNodes()) fill(box, answer.offered && offer);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  fill(box);
}

/** The same match again, for one that someone else created.
 * @param {string} match @returns {Promise<Plan>} */
async function planOf(match) {
  const { events } = await call(`matches/${match}?since=0&until=1`, null, anyToken(match));
  const { game, options, clock, seats, private: hidden } = events[0];
  const planned = seats.map((/** @type {Json} */ { bot }, /** @type {number} */ seat) => {
    const own = kept(match).seats[seat];
    return { who: own ? "here" : (bot ?? "friend"), brings: own?.brings ?? {} };
  });
  return { game, options, clock, private: hidden, seats: planned };
}
