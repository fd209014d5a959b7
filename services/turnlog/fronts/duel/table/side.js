/** One seat's half of the table: its shields and piles, its field, and the zones behind that. */

import { badge, counted, html, tally, titled } from "../../toolkit.js";
import { card, copies, slip } from "./cards.js";
import { field } from "./field.js";
import { sigil } from "./icons.js";
import { shieldsBroken } from "./news.js";
import { keys } from "./paths.js";

/** @import { Table } from "./view.js" */

const SHIELD_PLACES = 5;

/** @param {Table} table @param {number} seat @param {"near" | "far"} place */
export function side(table, seat, place) {
  const { spells, terrain } = table.view.sides[seat];
  const played = (/** @type {string} */ name) =>
    table.piece(slip(table, name), { id: `played ${seat} ${name}` });
  const laid = zone("terrain", terrain && played(terrain));
  const cast = spells.map(played);
  return html(
    "section",
    { class: ["side", place, `seat-${seat}`], "aria-label": table.names[seat] },
    html("div", { class: "keep" }, shields(table, seat), piles(table, seat)),
    field(table, seat),
    html(
      "div",
      { class: "zones" },
      energy(table, seat),
      secrets(table, seat),
      table.pick(laid, keys.zone(seat, "terrain"), "Lay it as your terrain"),
      zone("spells", cast),
    ),
  );
}

/** @param {string} name @param {Child[]} contents */
function zone(name, ...contents) {
  const heading = html("span", { class: "heading" }, titled(name));
  return html("div", { class: `zone ${name}` }, heading, html("div", {}, contents));
}

/** @param {Table} table @param {number} seat */
function shields(table, seat) {
  const standing = table.view.sides[seat].shields;
  const before = standing + shieldsBroken(table.events, seat);
  const row = Array.from({ length: Math.max(SHIELD_PLACES, standing) }, (_, index) =>
    html("i", { class: index < standing ? "standing" : index < before && "broken" }),
  );
  const element = html(
    "div",
    { class: "shields" },
    badge(seat, table.names),
    html("div", {}, row),
    html("small", {}, standing ? counted(standing, "shield") : "No shields"),
  );
  table.piece(element, { id: keys.zone(seat, "shields"), state: standing });
  const help = "Shields can be attacked once the field is empty. With none left, an attack wins.";
  const label = standing ? "Attack the shields" : "Attack your opponent directly";
  return table.pick(table.explain(element, help), keys.zone(seat, "shields"), label);
}

/** @param {Table} table @param {number} seat */
function piles(table, seat) {
  const { hand_size, deck_size, graveyard } = table.view.sides[seat];
  /** @param {"div" | "summary"} tag @param {string} name @param {number} size */
  const pile = (tag, name, size) =>
    html(tag, { class: "pile", "data-pile": name }, html("b", {}, size), titled(name));
  const buried = tally(graveyard).map(([name, count]) => slip(table, name, copies(count)));
  return html(
    "div",
    { class: "piles" },
    pile("div", "hand", hand_size),
    pile("div", "deck", deck_size),
    html(
      "details",
      { class: "graveyard" },
      pile("summary", "graveyard", graveyard.length),
      html(
        "div",
        { "data-scroll": `graveyard-${seat}` },
        buried.length ? buried : "Nothing lies here yet.",
      ),
    ),
  );
}

/** @param {Table} table @param {number} seat */
function energy(table, seat) {
  const { cards, sides } = table.view;
  /** @param {string} name @param {number} count @param {boolean} tapped */
  const stack = (name, count, tapped) => {
    const element = card(
      table,
      name,
      ["charge", tapped && "tapped"],
      html("b", {}, cards[name].value),
      html("span", {}, cards[name].types.map(sigil)),
      copies(count),
    );
    return table.piece(element, { id: `energy ${seat} ${name} ${tapped}`, state: count });
  };
  // While a card is being placed, a click anywhere in the zone must place it, and tap nothing.
  const tappable = seat === table.seat && !table.chosen.length;
  const untapped = tally(sides[seat].energy).map(([name, count]) => {
    const element = stack(name, count, false);
    return tappable ? table.pick(element, keys.energy(name), `Tap ${name}`) : element;
  });
  const tapped = tally(sides[seat].tapped).map(([name, count]) => stack(name, count, true));
  const element = zone("energy", untapped, tapped);
  return table.pick(element, keys.zone(seat, "energy"), "Place it as energy");
}

/** @param {Table} table @param {number} seat */
function secrets(table, seat) {
  const { secrets: known, face_down, sprung } = table.view.sides[seat];
  /** @param {string} name */
  const own = (name) => table.pick(slip(table, name), keys.secret(name), `Spring ${name}`);
  const back = () =>
    table.readable(
      html("div", { class: "slip back" }, "Face down"),
      "A secret. Its owner may spring it in answer to a summon, spell, move, attack or secret.",
    );
  const element = zone(
    "secrets",
    known?.map(own) ?? Array.from({ length: face_down }, back),
    sprung.map((name) => slip(table, name, html("small", {}, "sprung"))),
  );
  table.piece(element, { id: keys.zone(seat, "secrets"), state: face_down });
  return table.pick(element, keys.zone(seat, "secrets"), "Set it face down");
}
