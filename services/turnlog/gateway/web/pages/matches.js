/** Lists of matches, and the player's own: those of this device, and those of their name. */

import { call, filtered, isRefusal } from "../api.js";
import { badge, fill, html, withGuests } from "../dom.js";
import { handsOff } from "../gestures.js";
import { seatName } from "../match/naming.js";
import { callAsPlayer, inSentences, isGuest, namesOf, player } from "../player/identity.js";
import { anyToken, invitedTo, isOutsideHost, keep, kept, keptMatches, mySeats } from "../seats.js";
import { ENDINGS, leaders, titled } from "../text.js";
import { list, messageOf, noticeBoard, once } from "../widgets.js";

const REFRESH_MS = 5000;
const ENDED_AT_A_TIME = 10;

/** @param {Summary} summary */
function seatsOf({ match, players, left = [] }) {
  const byName = players.indexOf(player()?.id ?? "");
  const held = mySeats(match).filter((seat) => !left.some((leaver) => leaver.seat === seat));
  return byName < 0 ? held : [byName];
}

/** @param {Summary} summary */
export function isOwn(summary) {
  return seatsOf(summary).length > 0 || Boolean(kept(summary.match).host);
}

/** A seat that is kept for the player, and that they have not taken here. @param {Summary} summary */
function isOffered(summary) {
  return summary.status === "open" && seatsOf(summary).length > mySeats(summary.match).length;
}

/** @param {Summary} summary */
function waitsForMe(summary) {
  const isAsked = seatsOf(summary).some((seat) => summary.waiting?.includes(seat));
  return isOffered(summary) || (isAsked && !summary.paused);
}

/** @param {Summary} summary */
function standing(summary) {
  const { status, result } = summary;
  if (waitsForMe(summary))
    return html("span", { class: "tag" }, isOffered(summary) ? "Your seat is kept" : "Your move");
  const own = seatsOf(summary);
  const drew = result && leaders(result).drew;
  const mine = own.length === 1 && result?.ranks?.[own[0]];
  const outcome = mine && (mine > 1 ? "you lost" : drew ? "you drew" : "you won");
  const { tournament, round, ...labels } = summary.labels ?? {};
  const notes = [
    summary.voided ? "void" : outcome || (summary.paused ? "paused" : status),
    result && !summary.voided && ENDINGS.get(result.reason),
    summary.private && "private",
    summary.pool,
    tournament && `tournament ${tournament}`,
    round && `round ${round}`,
    ...Object.values(labels),
  ];
  return html("bdi", { class: "quiet" }, notes.filter(Boolean).join(" · "));
}

/** Who sits in each seat.
 * @param {Pick<Summary, "match" | "players" | "bots">} summary @param {Map<string, string>} called */
export function lineUp({ match, players, bots }, called) {
  const names = players.map((id, seat) => {
    if (id) return called.has(id) ? inSentences(id, `${called.get(id)}`) : id;
    return seatName(match, bots, seat);
  });
  withGuests(names, players.map(isGuest));
  return html(
    "span",
    { class: "links" },
    names.map((_, seat) => badge(seat, names)),
  );
}

/** The `players` and `bots` of a reply's seats. @param {Update["state"]["seats"]} seats */
export function sitters(seats) {
  return {
    players: seats.map((seat) => seat.player ?? null),
    bots: seats.map((seat) => seat.bot ?? null),
  };
}

/** @param {Summary} summary @param {Map<string, string>} called */
function row(summary, called) {
  const { match, game, result } = summary;
  const isOurs = isOwn(summary);
  const verb = isOurs ? (result ? "Review" : "Return to") : result ? "Replay" : "Watch";
  const route = result && !isOurs ? `replay/${match}` : `match/${match}`;
  const href = `#/${isOffered(summary) || isOutsideHost(match) ? `join/${match}//${game}` : route}`;
  return [
    html("a", { href }, `${isOffered(summary) ? "Join" : verb} ${titled(game)}`),
    standing(summary),
    lineUp(summary, called),
  ];
}

/** @param {Summary[]} summaries */
export async function matchRows(summaries) {
  const called = await namesOf(summaries.flatMap((each) => each.players));
  return list(
    summaries.map((each) => row(each, called)),
    "rows",
  );
}

/** Asks how a match of this device stands, and keeps the answer. If there is none, how it last stood.
 * @param {string} match @returns {Promise<Summary | undefined>} */
async function freshSummary(match) {
  const { summary: last, at: created } = kept(match);
  try {
    if (isOutsideHost(match)) return await outsideSummary(match);
    const now = await call(`matches/${match}`, null, anyToken(match));
    const { game, status, result, waiting, paused, voided, seats } = now;
    const where = { match, game, status, result, waiting, paused, private: now.private };
    const summary = { ...where, ...sitters(seats), created, ...(voided && { voided }) };
    keep(match, (record) => Object.assign(record, { summary, ended: Boolean(result) }));
    return summary;
  } catch (error) {
    if (!isRefusal(error, "unknown_match")) return last;
    keep(match, (record) => (record.ended = true));
  }
}

/** A private match is on its seatless host's list for as long as one of its links can be used.
 * @param {string} match @returns {Promise<Summary | undefined>} */
async function outsideSummary(match) {
  const { invitations, ended, at: created } = kept(match);
  for (const invitation of ended ? [] : Object.values(invitations)) {
    const invited = await invitedTo(match, invitation);
    if (!invited) continue;
    const { game } = invited.created;
    return {
      match,
      game,
      status: "open",
      result: null,
      private: true,
      created,
      ...sitters(invited.seats),
    };
  }
  keep(match, (record) => (record.ended = true));
}

/** @param {string} match */
async function keptSummary(match) {
  const { summary } = kept(match);
  return summary?.result ? summary : freshSummary(match);
}

/** Every match of the player's name with this status, or else the newest ones of any.
 * @param {string} [status] @returns {Promise<Summary[]>} */
async function namedSummaries(status) {
  const me = player();
  if (!me) return [];
  const found = [];
  let cursor = null;
  do {
    const path = filtered("matches", { player: me.id, status, cursor });
    const { matches, next } = await callAsPlayer(path);
    found.push(...matches);
    cursor = status && next;
  } while (cursor);
  return found;
}

/**
 * Those that wait for the player come first, then those that run, each newest first.
 * @param {HTMLElement} notice
 * @param {Set<string>} current It gains the matches whose result the site has just given.
 */
async function gather(notice, current) {
  fill(notice);
  const asking = Promise.all([undefined, "open", "playing"].map(namedSummaries)).catch(
    (error) => void fill(notice, messageOf(error)),
  );
  const here = await Promise.all(keptMatches().map(keptSummary));
  const byName = (await asking)?.flat() ?? [];
  for (const { match, result } of byName) if (result) current.add(match);
  /** @type {Map<string, Summary>} */
  const merged = new Map();
  for (const each of [...byName, ...here])
    if (each) merged.set(each.match, { ...merged.get(each.match), ...each });
  const urgency = (/** @type {Summary} */ each) => (waitsForMe(each) ? 2 : each.result ? 0 : 1);
  return [...merged.values()].sort(
    (one, other) => urgency(other) - urgency(one) || (other.created ?? 0) - (one.created ?? 0),
  );
}

/**
 * A result that this device has kept may have been voided since. An ended match is dear to read, so
 * only those in sight are asked for, one at a time, and once for each visit to the page.
 * @param {Summary[]} shown @param {Set<string>} current
 */
async function learnOfVoids(shown, current) {
  for (const each of shown) {
    if (!each.result || each.voided || current.has(each.match)) continue;
    current.add(each.match);
    if ((await freshSummary(each.match))?.voided) each.voided = true;
  }
}

/** The player's own list, which keeps itself and the tab's title up to date.
 * @param {AbortSignal} leaving @param {number} ended How many ended matches are in sight at first. */
export async function ownMatches(leaving, ended = ENDED_AT_A_TIME) {
  const [rows, notice] = [html("div"), noticeBoard()];
  const onclick = once(notice, () => {
    ended += ENDED_AT_A_TIME;
    return refresh();
  });
  const more = html("button", { onclick }, "Earlier matches");
  const heading = html("h2", {}, "Your matches");
  const element = html("section", { class: "panel own" }, heading, rows, more, notice);
  const { title } = document;
  /** @type {Set<string>} */
  const current = new Set();
  let [drawn, timer] = ["", 0];
  const refresh = async () => {
    const all = await gather(notice, current);
    const shown = all.slice(0, all.filter(({ result }) => !result).length + ended);
    await learnOfVoids(shown, current);
    if (leaving.aborted) return;
    clearTimeout(timer);
    timer = setTimeout(() => leaving.aborted || refresh(), REFRESH_MS);
    element.hidden = !all.length && !notice.textContent;
    more.hidden = all.length === shown.length;
    if (drawn === JSON.stringify(shown)) return;
    drawn = JSON.stringify(shown);
    const drawing = await matchRows(shown);
    await handsOff();
    if (leaving.aborted) return;
    fill(rows, drawing);
    const due = all.filter(waitsForMe).length;
    document.title = due ? `● Your move (${due}) · ${title}` : title;
  };
  await refresh();
  return element;
}
