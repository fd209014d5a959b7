/** The replay page, for an ended match or a log file: its audit, beside its playback. */

import { call, request } from "../api.js";
import { fill, html } from "../dom.js";
import { namesOf } from "../player/identity.js";
import { anyToken, kept, named } from "../seats.js";
import { tableFor } from "../stage.js";
import { entitle, noticeBoard } from "../widgets.js";
import { Playback, WINDOW } from "./playback.js";
import { download, proofPanel } from "./proof.js";

/** @param {HTMLElement} page @param {string | null} match */
export async function replayPage(page, match) {
  const viewer = html("div");
  const notice = noticeBoard();
  entitle("Replay");
  /** @param {Blob | undefined} log @param {Child} [proof] */
  const open = async (log, proof) => {
    if (!log) return;
    fill(notice);
    fill(viewer, "Auditing…");
    await view(viewer, log, proof, notice).catch(
      (error) => fill(viewer) && fill(notice, error.message),
    );
  };
  if (match) {
    fill(page, notice, viewer);
    const log = await (await request(`matches/${match}/log`, { token: anyToken(match) })).blob();
    return open(log, await proofPanel(match, log));
  }
  const file = html("input", { type: "file", onchange: () => open(file.files?.[0]) });
  page.ondragover = (event) => event.preventDefault();
  page.ondrop = (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  };
  fill(
    page,
    html("label", { class: "panel drop" }, "Drop an exported log here, or choose one: ", file),
    notice,
    viewer,
  );
}

/** @param {HTMLElement} viewer @param {Blob} log @param {Child} proof @param {HTMLElement} notice */
async function view(viewer, log, proof, notice) {
  const body = await compressed(log);
  /** @type {(text: string) => string} */
  let rename;
  /** @param {string} query @returns {Promise<Replay>} */
  const fetchReplay = async (query) => {
    const answer = await request(`replays?count=${WINDOW}&${query}`, { method: "POST", body });
    /** @type {Replay} */
    const replay = await answer.json();
    rename ??= await renamer(replay.verdict.match);
    const frames = replay.frames.map((frame) => ({ ...frame, told: frame.told.map(rename) }));
    return { ...replay, frames, names: replay.names.map(rename) };
  };
  const replay = await fetchReplay("");
  const { verdict } = replay;
  const playback = new Playback(await tableFor(replay.game), replay, (query) =>
    fetchReplay(query).catch((error) => void fill(notice, error.message)),
  );
  const audit = html(
    "section",
    { class: "panel verdict" },
    html("h2", {}, headline(verdict)),
    html("p", {}, meaning(verdict)),
    html(
      "p",
      { class: "quiet" },
      `${verdict.message[0]?.toUpperCase()}${verdict.message.slice(1)}.`,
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
    audit,
    proof,
  );
  fill(viewer, html("div", { class: "play" }, playback.element, side));
  playback.load(replay);
}

/**
 * A log knows its players only by their ids. This puts in their names, if the match is this site's.
 * An id that is a plain word or a number stays, since a sentence could hold it by chance.
 * @param {string} match @returns {Promise<(text: string) => string>}
 */
async function renamer(match) {
  const here = call(`matches/${encodeURIComponent(match)}`, null, anyToken(match));
  const { seats = [] } = await here.catch(() => ({}));
  const called = await namesOf(seats.map((/** @type {Json} */ seat) => seat.player ?? null));
  const { names } = kept(match);
  const isPlain = (/** @type {string} */ word) => /^(\p{L}+|\d+)$/u.test(word);
  return (text) =>
    named(text, names).replace(/\w+([:.@-]\w+)*/g, (id) => (!isPlain(id) && called.get(id)) || id);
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
