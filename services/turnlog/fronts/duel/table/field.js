/** One side's monsters and heroes, with their stats, moves and equipment. */

import { html } from "../../toolkit.js";
import { affinities, combatStats, printedText, slip } from "./cards.js";
import { sigil, tint } from "./icons.js";
import { changesTo, departures } from "./news.js";
import { keys } from "./paths.js";
import { fighterName, fighterText, moveText, statName } from "./words.js";

/** @import { Face, FighterView, MoveFace, Table } from "./view.js" */

const ROW = 5;

/** @param {Table} table @param {number} seat */
export function field(table, seat) {
  const fighters = table.view.sides[seat].field;
  const departed = departures(table.events, seat);
  const vacancies = Array.from({ length: Math.max(1, ROW - fighters.length) }, (_, index) =>
    html("div", { class: "vacancy" }, departed[index] && html("span", {}, departed[index])),
  );
  table.pick(vacancies[0], keys.zone(seat, "field"), "Summon it here");
  return html(
    "div",
    { class: "field" },
    fighters.map((each) => fighterCard(table, each)),
    vacancies,
  );
}

/** A fighter's card. Its moves lie beside its body, so that no button is nested in another.
 * @param {Table} table @param {FighterView} fighter */
function fighterCard(table, fighter) {
  const face = table.view.cards[fighter.card];
  const element = html(
    "article",
    {
      class: ["card fighter", face.kind === "hero" && "hero", fighter.tapped && "tapped"],
      style: tint(face.types),
      "data-fighter": fighter.id,
    },
    body(table, fighter, face),
    face.moves.map((move) => moveLine(table, fighter, move)),
    html(
      "div",
      { class: "worn" },
      fighter.equipment.map((name) => slip(table, name)),
    ),
    flags(table, fighter),
  );
  const { id, hp, eg, tapped, equipment } = fighter;
  return table.piece(element, {
    id: keys.fighter(id),
    state: `${hp} ${eg} ${tapped} ${equipment}`,
  });
}

/** @param {Table} table @param {FighterView} fighter @param {Face} face */
function body(table, fighter, face) {
  const name = fighterName(fighter);
  const element = html(
    "div",
    { class: "body" },
    html(
      "header",
      {},
      face.types.map(sigil),
      html("span", { class: "name" }, fighter.card),
      html("small", {}, `#${fighter.id}`),
    ),
    html("div", { class: "gauges" }, gauge(fighter, "hp"), gauge(fighter, "eg")),
    combatStats(fighter.stats, face.stats),
    affinities(face),
    printedText(face),
  );
  table.readable(element, fighterText(fighter, face));
  return table.pick(element, keys.fighter(fighter.id), `${name}, with ${fighter.hp} HP`);
}

/** @param {FighterView} fighter @param {"hp" | "eg"} stat */
function gauge(fighter, stat) {
  const [left, most] = [fighter[stat], fighter.stats[stat]];
  return html(
    "span",
    { class: `gauge ${stat}`, style: { "--left": `${most && (100 * left) / most}%` } },
    `${statName(stat)} `,
    html("b", {}, left),
    `/${most}`,
  );
}

/** @param {Table} table @param {FighterView} fighter @param {MoveFace} move */
function moveLine(table, fighter, move) {
  const element = html(
    "div",
    { class: "move" },
    sigil(move.element),
    html("span", { class: "name" }, move.name),
    html("small", {}, `${move.cost} EG`),
  );
  table.explain(element, moveText(move));
  const label = `${fighterName(fighter)}: use ${move.name}`;
  return table.pick(element, keys.move(fighter.id, move.name), label);
}

/** Labels for a fighter's part in any pending action, and for what has just happened to it.
 * @param {Table} table @param {FighterView} fighter */
function flags({ view, events }, { id, tapped }) {
  const acting = view.pending.some(({ actor }) => actor?.id === id);
  const aimedAt = view.pending.some(({ target }) => target?.id === id);
  return html(
    "div",
    { class: "flags" },
    acting ? html("span", { class: "due" }, "acting") : tapped && html("span", {}, "tapped"),
    aimedAt && html("span", { class: "due" }, "targeted"),
    changesTo(events, id).map(({ text, good }) =>
      html("span", { class: good ? "gain" : "loss" }, text),
    ),
  );
}
