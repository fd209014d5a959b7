/** The twelve spaces, with their terrain, their stacks and the trail of the last move. */

import { html, mark } from "../../toolkit.js";
import { backs, pip } from "./cards.js";
import { emblem, scenery } from "./icons.js";
import { latestSteps } from "./news.js";
import { keys } from "./paths.js";
import { sides } from "./reading.js";
import { aboutPlace, at } from "./words.js";

/** @import { Step } from "./news.js" */
/** @import { Space, SpaceView, StackView, Table } from "./view.js" */

/** @param {Table} table */
export function field(table) {
  const { view } = table;
  const [, near] = sides(view);
  const downwards = near === 1 ? 1 : -1;
  const places = view.board.toSorted((a, b) => downwards * (a.space[0] - b.space[0]));
  const steps = latestSteps(table);
  const cell = (/** @type {SpaceView} */ place) =>
    html(
      "div",
      { class: "cell" },
      space(table, place),
      steps.filter(({ from }) => at(from) === at(place.space)).map((s) => trail(s, downwards)),
      stay(table, place),
    );
  return html("div", { class: "field" }, places.map(cell));
}

/** @param {Table} table @param {SpaceView} place */
function space(table, place) {
  const { view } = table;
  const name = at(place.space);
  const contested = view.battle && at(view.battle.space) === name;
  const element = html(
    "div",
    {
      class: ["space", `seat-${place.owner}`, place.kind, contested && "contested"],
      "data-space": name,
    },
    scenery(place),
    html(
      "div",
      { class: "caption" },
      html("b", {}, `${mark(place.owner)} ${name}`),
      html("span", {}, ground(place)),
    ),
    html(
      "div",
      { class: "stacks" },
      place.stacks.map((each) => stack(table, each, place)),
    ),
  );
  const text = aboutPlace(table, place);
  return table.pick(table.readable(element, text), keys.space(place.space), text);
}

/** @param {SpaceView} place */
function ground({ kind, terrain }) {
  if (!terrain) return kind === "land" ? "Bare land" : "Stronghold";
  return `${terrain.face_down ? "Face-down card" : terrain.card}\u00a0${mark(terrain.owner)}`;
}

/** @param {Table} table @param {StackView} stack @param {SpaceView} place */
function stack(table, { seat, count, shield, turned, creatures, vitality }, { space }) {
  const element = html(
    "div",
    { class: ["stack", `seat-${seat}`, turned && "turned"], "data-seat": seat },
    shield && html("div", { class: "shield" }, emblem("shield"), html("b", {}, mark(seat))),
    html(
      "div",
      { class: "under" },
      creatures
        ? html(
            "div",
            { class: "pips" },
            creatures.map((name) => pip(table, name)),
          )
        : backs(table, seat, count),
      html("small", {}, creatures ? `${vitality} vitality` : `${count} hidden`),
    ),
  );
  const idAt = (/** @type {Space} */ where) => `stack ${seat} ${at(where)}`;
  const move = table.events.findLast(({ type }) => type === "ShieldMoved");
  const hasCome = move?.seat === seat && at(move.path.at(-1) ?? move.origin) === at(space);
  const from = hasCome ? idAt(move.origin) : undefined;
  return table.piece(element, { id: idAt(space), from, state: `${count} ${shield} ${turned}` });
}

/** The target that turns the chosen shield without moving it.
 * @param {Table} table @param {SpaceView} place */
function stay(table, place) {
  const offered = table.candidates.some(({ path }) => path?.length === 0);
  if (!offered || table.chosen[0] !== keys.space(place.space)) return null;
  return table.pick(
    html("div", { class: "stay" }, "Stay"),
    keys.stay,
    `Stay on ${at(place.space)}`,
  );
}

/** An arrow on the edge that a shield crossed. @param {Step} step @param {number} downwards */
function trail({ seat, from, to }, downwards) {
  const [x, y] = [to[1] - from[1], downwards * (to[0] - from[0])];
  const style = { "--x": x, "--y": y, rotate: `${Math.atan2(x, -y)}rad` };
  return html("span", { class: `trail seat-${seat}`, style }, emblem("arrow"));
}
