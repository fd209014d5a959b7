/** One match in the console: how it stands, what can be done about it, and its timeline. */

import { html } from "../dom.js";
import { choice, typed } from "../pages/fields.js";
import { titled } from "../text.js";
import { list, messageOf, panel } from "../widgets.js";
import { ask, observe, send } from "./desk.js";
import { action, link, loading, paged, sitter, standing, table, when } from "./parts.js";

/** @import { Done } from "./parts.js" */

const PUBLIC = "Players may see the reason.";

/**
 * The lists lag behind the match, and a match that is set aside cannot be observed. So either of
 * the two answers will do.
 * @param {string} match @param {Done} done
 */
export async function matchFile(match, done) {
  const [listed, live] = await Promise.allSettled([ask("GetMatch", { match }), observe({ match })]);
  if (listed.status === "rejected" && live.status === "rejected") throw live.reason;
  const summary = listed.status === "fulfilled" ? listed.value : {};
  const state = live.status === "fulfilled" ? live.value : summary;
  /** @type {Update["state"]["seats"]} */
  const seats =
    state.seats ??
    summary.players.map((/** @type {string} */ player, /** @type {number} */ seat) => ({
      player,
      bot: summary.bots[seat],
    }));
  const rows = seats.map(({ player, bot }, seat) => [
    seat,
    sitter(player, bot),
    state.waiting?.includes(seat) &&
      (state.deadlines?.[seat] ? `by ${when(state.deadlines[seat])}` : "yes"),
    state.banks && seconds(state.banks[seat]),
    state.result?.ranks?.[seat],
  ]);
  const labels = Object.entries(summary.labels ?? {}).map((pair) => link("label", pair.join("=")));
  const facts = [titled(state.game), standing(state), summary.pool && `Pool ${summary.pool}`];
  return [
    html("h1", {}, "Match ", match),
    panel(
      facts.filter(Boolean).join(" · "),
      live.status === "rejected" && html("p", { class: "notice" }, messageOf(live.reason)),
      labels.length > 0 && list(labels, "labels"),
      table(["Seat", "Player", "To move", "Bank", "Rank"], rows, ""),
      html("div", { class: "fields" }, actions(match, state, seats, done)),
    ),
    loading("Timeline", () => paged((since) => timelinePage(match, since), timeline)),
  ];
}

/** Those that the match's status allows.
 * @param {string} match @param {Update["state"]} state @param {Update["state"]["seats"]} seats @param {Done} done */
function actions(match, { status, paused, result, voided }, seats, done) {
  /** @param {string} type @param {string} news @param {() => Json} [read] */
  const sending = (type, news, read) => async (/** @type {string} */ reason) => {
    await send({ match }, type, { ...read?.(), reason });
    done(news);
  };
  if (result) {
    const effect = `The result leaves the ratings and the statistics for good. ${PUBLIC}`;
    return !voided && action("Void", effect, sending("VoidMatch", "The match is void."));
  }
  const abort = action(
    "Abort",
    `The match ends with no result, for good. ${PUBLIC}`,
    sending("AbortMatch", "The match is aborted."),
  );
  if (status === "open") return abort;
  const names = seats.map(
    ({ player, bot }, seat) => `${player ?? bot ?? "anonymous"} (seat ${seat})`,
  );
  const whole = { type: "number", min: 1, required: true };
  const to = choice(
    "For",
    names.map((name, seat) => [name, seat]),
  );
  const more = typed("Seconds", { ...whole, value: 60 });
  const ranks = names.map((name) => typed(`Rank of ${name}`, { ...whole, max: seats.length }));
  return [
    paused
      ? action(
          "Resume",
          `The clocks go on from where they stood. ${PUBLIC}`,
          sending("ResumeMatch", "The match goes on."),
        )
      : action(
          "Pause",
          `The clocks stop, and no seat can move. ${PUBLIC}`,
          sending("PauseMatch", "The match is paused."),
        ),
    action(
      "Add time",
      `The seat's bank and its time for this move both grow. ${PUBLIC}`,
      sending("AddTime", "The time is added.", () => ({ to: to.read(), seconds: more.read() })),
      [to, more],
    ),
    action(
      "Adjudicate",
      `The match ends with these ranks. The winner has rank 1, and equal ranks are a draw. ${PUBLIC}`,
      sending("AdjudicateMatch", "The match is adjudicated.", () => ({
        ranks: ranks.map((each) => each.read()),
      })),
      ranks,
    ),
    abort,
  ];
}

/** @param {string} match @param {number} since @returns {Promise<[Json[], Json]>} */
async function timelinePage(match, since) {
  const { entries, next } = await ask("GetTimeline", { match, since });
  return [entries, next];
}

/** @param {Json[]} entries */
function timeline(entries) {
  const line = (/** @type {Child} */ text) => text && html("div", { class: "quiet" }, text);
  const rows = entries.map((each) => [
    each.version,
    new Date(each.queued).toISOString().replace("T", " ").replace("Z", ""),
    [
      html("bdi", {}, each.sender),
      line(each.actor && ["as ", html("bdi", {}, each.actor)]),
      line(each.door && `door: ${each.door}${each.token ? `, token ${each.token}` : ""}`),
    ],
    [
      html("strong", {}, each.command),
      each.reason && [" because: ", html("bdi", {}, each.reason)],
      line(each.told.join(" ")),
    ],
    [
      each.took !== undefined && `took ${seconds(each.took)}`,
      line(each.deadline && margin(each.deadline - each.queued)),
      line(each.banks && `banks: ${each.banks.map(seconds).join(", ")}`),
    ],
  ]);
  return table(["Version", "Sent (UTC)", "Sender", "Command", "Clock"], rows, "");
}

/** @param {number} millis */
function margin(millis) {
  return `${seconds(Math.abs(millis))} ${millis > 0 ? "before" : "after"} the deadline`;
}

/** @param {number} millis */
function seconds(millis) {
  return `${(millis / 1000).toFixed(3)}\u00a0s`;
}
