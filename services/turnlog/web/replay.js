/** The replay viewer, for an ended match or a log file. */

import { request } from "./api.js";
import { badge, fill, html } from "./dom.js";
import { choice } from "./fields.js";
import { download, proofPanel } from "./proof.js";
import { Stage, tableFor } from "./stage.js";

/** @param {HTMLElement} page @param {string | null} match */
export async function replayPage(page, match) {
  const viewer = html("div");
  const notice = html("p", { class: "notice", role: "alert" });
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
    const log = await (await request(`matches/${match}/log`)).blob();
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
  /** @param {string} query @returns {Promise<Json>} */
  const fetchReplay = async (query) =>
    (await request(`replays?${query}`, { method: "POST", body: log })).json();
  let replay = await fetchReplay("");
  const { names, verdict, frames } = replay;
  const module = await tableFor(replay.game);
  /** @type {[string, string][]} */
  const seats = names.map((/** @type {string} */ name, /** @type {number} */ seat) => [
    name,
    `seat=${seat}`,
  ]);
  const eyes = choice("Seen by", [
    ["A spectator", ""],
    ...seats,
    ["Everything open", "everything=true"],
  ]);
  const slider = html("input", {
    type: "range",
    min: 1,
    max: frames.length,
    value: frames.length,
    "aria-label": "Version",
  });
  const [tables, story, place] = [html("div"), html("ol", { class: "story" }), html("output")];
  const help = html("div");
  const draw = () => {
    const frame = replay.frames[slider.valueAsNumber - 1];
    /** @type {Stage[]} */
    const stages = replay.viewers.map(
      (/** @type {number | null} */ seat, /** @type {number} */ index) => {
        const stage = new Stage(module, () => {});
        const position = {
          view: frame.views[index],
          seat,
          names,
          waiting: frame.waiting,
          legal: [],
          events: frame.events[index],
        };
        if (position.view) stage.show(position);
        if (seat !== null)
          stage.board.prepend(html("h2", {}, "As ", badge(seat, names), " sees it"));
        return stage;
      },
    );
    fill(
      tables,
      stages.map((stage) => stage.board),
    );
    fill(
      help,
      stages.map((stage) => stage.help),
    );
    fill(place, `${frame.version} of ${frames.length}`);
    fill(
      story,
      frame.told.map((/** @type {string} */ text) => html("li", { class: "fresh" }, text)),
    );
  };
  /** @param {number} change @param {string} label */
  const step = (change, label) =>
    html(
      "button",
      {
        onclick: () => {
          slider.valueAsNumber += change;
          draw();
        },
      },
      label,
    );
  slider.addEventListener("input", draw);
  eyes.element.addEventListener("change", () =>
    fetchReplay(eyes.read()).then(
      (fetched) => {
        replay = fetched;
        draw();
      },
      (error) => fill(notice, error.message),
    ),
  );
  const controls = html(
    "div",
    { class: "asking fields" },
    step(-1, "Back"),
    slider,
    step(1, "Next"),
    place,
    eyes.element,
  );
  const audit = html(
    "section",
    { class: "panel verdict" },
    html("h2", {}, `${verdict.status === "verified" ? "✓" : "✗"} Audit: ${verdict.status}`),
    html(
      "p",
      {},
      proof && verdict.status === "verified"
        ? "The log follows the rules and the dice."
        : verdict.message,
    ),
    download(`${verdict.match}.jsonl`, log, "Download the log"),
  );
  const side = html(
    "aside",
    {},
    html("section", { class: "panel" }, html("h2", {}, "What happened"), story, help),
    audit,
    proof,
  );
  fill(viewer, html("div", { class: "play" }, html("div", {}, controls, tables), side));
  draw();
}
