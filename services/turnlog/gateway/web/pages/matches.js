/** Lists of matches, and the player's own: those of this device, and those of their name. */

import { call, filtered, isRefusal } from "../api.js";
import { badge, fill, html } from "../dom.js";
import { handsOff } from "../gestures.js";
import { callAsPlayer, namesOf, player } from "../player/identity.js";
import { anyToken, keep, kept, keptMatches, mySeats, named } from "../seats.js";
import { titled } from "../text.js";
import { list, messageOf, noticeBoard } from "../widgets.js";

const REFRESH_MS = 5000;

/** @param {Summary} summary */
function seatsOf({ match, players }) {
  const byName = players.indexOf(player()?.id ?? "");
  return byName < 0 ? mySeats(match) : [byName];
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
  const winners = result?.ranks?.filter((rank) => rank === 1).length;
  const mine = own.length === 1 && result?.ranks?.[own[0]];
  const outcome = mine && (mine > 1 ? "you lost" : winners === 1 ? "you won" : "you drew");
  const notes = [
    outcome || (summary.paused ? "paused" : status),
    result?.reason === "adjudicated" && "decided by the host",
    summary.voided && "void",
    summary.private && "private",
    summary.pool,
    ...Object.values(summary.labels ?? {}),
  ];
  return html("bdi", { class: "quiet" }, notes.filter(Boolean).join(" · "));
}

/** @param {Summary} summary @param {Map<string, string>} called */
function row(summary, called) {
  const { match, game, players, bots, result } = summary;
  const names = players.map(
    (id, seat) =>
      called.get(id ?? "") ??
      id ??
      (bots[seat] ? `${bots[seat]} bot` : named(`Seat ${seat}`, kept(match).names)),
  );
  const isOurs = isOwn(summary);
  const verb = isOurs ? (result ? "Review" : "Return to") : result ? "Replay" : "Watch";
  const route = result && !isOurs ? `replay/${match}` : `match/${match}`;
  const href = `#/${isOffered(summary) ? `join/${match}//${game}` : route}`;
  return [
    html("a", { href }, `${isOffered(summary) ? "Join" : verb} ${titled(game)}`),
    standing(summary),
    html(
      "span",
      { class: "links" },
      names.map((_, seat) => badge(seat, names)),
    ),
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

/** How a match of this device stands. If the site does not say, how it last stood.
 * @param {string} match @returns {Promise<Summary | undefined>} */
async function keptSummary(match) {
  const { summary: last, at: created } = kept(match);
  if (last?.result) return last;
  try {
    const now = await call(`matches/${match}`, null, anyToken(match));
    const { game, status, result, waiting, paused, seats } = now;
    const [players, bots] = ["player", "bot"].map((key) =>
      seats.map((/** @type {Json} */ seat) => seat[key] ?? null),
    );
    const where = { match, game, status, result, waiting, paused, private: now.private };
    const summary = { ...where, players, bots, created };
    keep(match, (record) => (record.summary = summary));
    return summary;
  } catch (error) {
    return isRefusal(error, "unknown_match") ? undefined : last;
  }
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

/** Those that wait for the player come first, then those that run, each newest first.
 * @param {HTMLElement} notice */
async function gather(notice) {
  fill(notice);
  const byName = Promise.all([undefined, "open", "playing"].map(namedSummaries)).catch(
    (error) => void fill(notice, messageOf(error)),
  );
  const here = await Promise.all(keptMatches().map(keptSummary));
  const all = [...((await byName)?.flat() ?? []), ...here.filter((each) => each !== undefined)];
  /** @type {Map<string, Summary>} */
  const merged = new Map();
  for (const each of all) merged.set(each.match, { ...merged.get(each.match), ...each });
  const urgency = (/** @type {Summary} */ each) => (waitsForMe(each) ? 2 : each.result ? 0 : 1);
  return [...merged.values()].sort(
    (one, other) => urgency(other) - urgency(one) || (other.created ?? 0) - (one.created ?? 0),
  );
}

/** The player's own list, which keeps itself and the tab's title up to date.
 * @param {AbortSignal} leaving @param {number} [ended] How many ended matches are in sight. */
export async function ownMatches(leaving, ended = 3) {
  const [recent, older, notice] = [html("div"), html("div"), noticeBoard()];
  const more = html("details", {}, html("summary", {}, "Earlier matches"), older);
  const heading = html("h2", {}, "Your matches");
  const element = html("section", { class: "panel own" }, heading, recent, more, notice);
  const { title } = document;
  let drawn = "";
  const refresh = async () => {
    const all = await gather(notice);
    if (leaving.aborted) return;
    setTimeout(() => leaving.aborted || refresh(), REFRESH_MS);
    element.hidden = !all.length && !notice.textContent;
    if (drawn === JSON.stringify(all)) return;
    drawn = JSON.stringify(all);
    const inSight = all.filter(({ result }) => !result).length + ended;
    const [first, rest] = await Promise.all(
      [all.slice(0, inSight), all.slice(inSight)].map(matchRows),
    );
    await handsOff();
    if (leaving.aborted) return;
    fill(recent, first);
    fill(older, rest);
    more.hidden = all.length <= inSight;
    const due = all.filter(waitsForMe).length;
    document.title = due ? `● Your move (${due}) · ${title}` : title;
  };
  await refresh();
  return element;
}
