/** What stands around the table: the seats, their clocks, the primer and the player's settings. */

import { badge, html, mark } from "../dom.js";
import { choice, toggle } from "../pages/fields.js";
import { prefer, preferences } from "../storage.js";
import { list } from "../widgets.js";
import { LOW_MS } from "./alerts.js";
import { YOU } from "./naming.js";

/** @type {[string, number][]} */
const PACES = [
  ["Slowly", 2],
  ["At reading pace", 1],
  ["Quickly", 0.4],
  ["At once", 0],
];

/** @param {Update} update @param {number | null} own @param {(seat: number) => Child} marker */
export function roster({ state, names }, own, marker) {
  const rows = names.map((name, seat) => [
    badge(seat, names),
    seat === own &&
      name !== YOU &&
      !name.endsWith(`(${YOU})`) &&
      html("span", { class: "quiet" }, "you"),
    state.waiting.includes(seat) && html("span", { class: "tag" }, "to move"),
    marker(seat),
  ]);
  const privacy = html("p", { class: "quiet" }, "Private: only its own seats can see this match.");
  return [list(rows, "roster"), state.private && privacy];
}

/** A running clock counts down to its deadline, and a stopped one shows its bank.
 * @param {Update} update @param {number} now The gateway's time. */
export function clocks({ state, names }, now) {
  return names.map((name, seat) => {
    const due = state.deadlines[seat] ?? null;
    const left = due === null ? state.banks?.[seat] : due - now;
    if (left === undefined) return null;
    const seconds = Math.max(0, Math.ceil(left / 1000));
    const time = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
    const classes = [`seat-${seat}`, due !== null && "running", left < LOW_MS && "low"];
    const look = { class: classes, "aria-label": name };
    const face = html("span", { class: "clock" }, time);
    return html("span", { ...look, role: "timer" }, `${mark(seat)} `, face);
  });
}

/** The panel of text about what is pointed at. On a phone it is docked, and a tap enlarges it.
 * @param {Child[]} paragraphs */
export function dock(...paragraphs) {
  const onclick = () => element.classList.toggle("open");
  const region = { tabindex: 0, role: "group", "aria-label": "About what you point at" };
  const element = html("div", { class: "dock", ...region, onclick }, paragraphs);
  return element;
}

/** @param {string} game @param {TableModule} module */
export function primer(game, module) {
  const keys = "By keyboard: Tab or the arrows to move, Enter to pick, Escape to start again.";
  return html(
    "details",
    { class: "panel primer", open: true },
    html("summary", {}, "How to play"),
    list([...module.primer, keys]),
    html("a", { href: `#/learn/${game}`, target: "_blank" }, "The rulebook and the reference"),
  );
}

/** @param {() => void} changed */
export function settings(changed) {
  const now = preferences();
  const pace = choice("Show moves", PACES, now.pace);
  const forced = toggle("Answer for me when there is only one answer", now.answersForced);
  const waste = toggle("Ask before I waste a phase", now.warnsOfWaste);
  const sounds = toggle("Chime for my turn, and when my time is low", now.sounds);
  const onclick = () => Notification.requestPermission().then(() => notify.remove());
  const notify = html("button", { onclick }, "Notify me when I am in another window");
  const mayAsk = window.Notification?.permission === "default";
  const onchange = () => {
    prefer({
      pace: pace.read(),
      answersForced: forced.read(),
      warnsOfWaste: waste.read(),
      sounds: sounds.read(),
    });
    changed();
  };
  return html(
    "details",
    { class: "panel settings", onchange },
    html("summary", {}, "Settings"),
    html(
      "div",
      { class: "fields" },
      pace.element,
      forced.element,
      waste.element,
      sounds.element,
      mayAsk && notify,
    ),
  );
}
