/** The replay page, for an ended match or a log file: its audit, beside its playback. */

import { call, gateway } from "../api.js";
import { fill, html, withGuests } from "../dom.js";
import { seatName, sparing, unnumbered } from "../match/naming.js";
import { inSentences, isGuest, namesOf } from "../player/identity.js";
import { anyToken, renewSeat } from "../seats.js";
import { tableFor } from "../stage/loading.js";
import { VOID } from "../text.js";
import { entitle, messageOf, noticeBoard } from "../widgets.js";
import { Playback, WINDOW } from "./playback.js";
import { download, proofPanel } from "./proof.js";

const BOT = /([\w.-]+) bot \d/;
const ID = /\w+(?:[:.@-]\w+)*/g;

/** @param {HTMLElement} page @param {string | null} match */
export async function replayPage(page, match) {
  const place = html("div");
  entitle("Replay");
  /** Each log has its own viewer, so a slow answer about an earlier log lands out of sight.
   * @param {Blob | undefined} log @param {Child} [proof] @param {boolean} [voided] */
  const open = async (log, proof, voided = false) => {
    if (!log) return;
    const [viewer, notice] = [html("div", {}, "Auditing…"), noticeBoard()];
    fill(place, notice, viewer);
    await view(viewer, log, proof, voided, notice).catch((error) => {
      fill(viewer);
      fill(notice, log instanceof File && `${log.name}: `, messageOf(error));
    });
  };
  if (match) {
    fill(page, place);
    const ask = () => gateway.request(`matches/${match}/log`, { token: anyToken(match) });
    const answer = await ask().catch(async (error) =>
      (await renewSeat(match, error)) ? ask() : Promise.reject(error),
    );
    const log = await answer.blob();
    return open(log, await proofPanel(match, log), answer.headers.get("Turnlog-Voided") === "true");
  }
  const file = html("input", { type: "file", onchange: () => open(file.files?.[0]) });
  page.ondragover = (event) => event.preventDefault();
  page.ondrop = (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  };
  fill(
    page,
    html("h1", {}, "Replay a match"),
    html(
      "p",
      { class: "quiet" },
      "Your own matches are in your ",
      html("a", { href: "#/me" }, "profile"),
      ". Here you can check and watch one that someone has saved as a file, which is called its log.",
    ),
    html("label", { class: "panel drop" }, "Drop a log here, or choose one: ", file),
    place,
  );
}

/** @param {HTMLElement} viewer @param {Blob} log @param {Child} proof @param {boolean} voided
 * @param {HTMLElement} notice */
async function view(viewer, log, proof, voided, notice) {
  const body = await compressed(log);
  /** @type {Awaited<ReturnType<typeof lookUp>> | undefined} */
  let here;
  /** @param {string} query @returns {Promise<Replay>} */
  const fetchReplay = async (query) => {
    const answer = await gateway.request(`replays?count=${WINDOW}&${query}`, {
      method: "POST",
      body,
    });
    /** @type {Replay} */
    const replay = await answer.json();
    here ??= await lookUp(replay);
    const { rename } = here;
    // A log has only ids, which no player chooses. A game may put words of its own around one.
    const guests = replay.names.map((name) => name.match(ID)?.some(isGuest) ?? false);
    const frames = replay.frames.map((frame) => ({
      ...frame,
      told: frame.told.map(sparing(frame.events, rename)),
    }));
    return { ...replay, frames, names: withGuests(replay.names.map(rename), guests) };
  };
  const replay = await fetchReplay("");
  const { verdict } = replay;
  if (!viewer.isConnected) return;
  const playback = new Playback(await tableFor(replay.game), replay, (query) =>
    fetchReplay(query).catch((error) => void fill(notice, messageOf(error))),
  );
  const audit = html(
    "section",
    { class: "panel verdict" },
    html(
      "div",
      {},
      html("h2", {}, headline(verdict), log instanceof File && [" · ", html("bdi", {}, log.name)]),
      html("p", {}, meaning(verdict)),
      verdict.status !== "verified" &&
        html(
          "p",
          { class: "quiet" },
          `${verdict.message[0]?.toUpperCase()}${verdict.message.slice(1)}.`,
        ),
    ),
    download(`${verdict.match}.jsonl`, log, "Download the log"),
  );
  const side = html(
    "aside",
    {},
    html(
      "section",
      { class: "panel" },
      html("h2", {}, "What happened"),
      playback.story,
      playback.help,
    ),
    proof,
  );
  const warning = (voided || here?.voided) && html("p", { class: "panel void" }, VOID);
  fill(viewer, warning, audit, html("div", { class: "play" }, playback.element, side));
  playback.load(replay);
}

/**
 * What a log does not say, if the match is this site's: whether it is void, and its players' names.
 * An id that is a plain word or a number stays, since a sentence could hold it by chance.
 * @param {Replay} replay
 */
async function lookUp({ names, verdict: { match } }) {
  const here = call(`matches/${encodeURIComponent(match)}`, null, anyToken(match));
  const { seats = [], voided = false } = await here.catch(() => ({}));
  const called = await namesOf(seats.map((/** @type {Json} */ seat) => seat.player ?? null));
  const bots = names.map((name) => name.match(BOT)?.[1].toLowerCase());
  const nameless = names.map((_, seat) => seatName(match, bots, seat, []));
  const isPlain = (/** @type {string} */ word) => /^(\p{L}+|\d+)$/u.test(word);
  /** @param {string} id */
  const nameOf = (id) => {
    const name = !isPlain(id) && called.get(id);
    return name ? inSentences(id, name) : id;
  };
  const rename = (/** @type {string} */ text) => unnumbered(text, nameless).replace(ID, nameOf);
  return { rename, voided };
}

/** Only a log that is sealed with this site's key gets a tick. @param {Replay["verdict"]} verdict */
function headline({ status, proof }) {
  if (status !== "verified") return `✗ Audit: ${status}`;
  return proof === "consistency" ? "? Audit: unproven" : "✓ Audit: verified";
}

/** @param {Replay["verdict"]} verdict */
function meaning({ status, proof }) {
  if (status === "incomplete")
    return "The log is sound as far as it goes, but stops before the end.";
  if (status !== "verified") return "Do not trust this log: it was changed, or breaks the rules.";
  const sound = "Every move follows the rules, and the dice were fixed before play began.";
  return proof === "consistency"
    ? `${sound} But this site did not sign it, so anyone could have written it.`
    : `${sound} This site signed it, so it is the match that was played here.`;
}

/** A long log fits the limit on uploads only when it is gzipped. @param {Blob} log */
async function compressed(log) {
  const [first, second] = new Uint8Array(await log.slice(0, 2).arrayBuffer());
  if (first === 0x1f && second === 0x8b) return log;
  return new Response(log.stream().pipeThrough(new CompressionStream("gzip"))).blob();
}
