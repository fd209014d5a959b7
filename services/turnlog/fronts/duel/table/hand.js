/** The viewer's hand, with copies of a card stacked. */

import { html, tally } from "../../toolkit.js";
import { card, combatStats, copies, priceAndName, printedText } from "./cards.js";
import { sigil } from "./icons.js";
import { keys } from "./paths.js";

/** @import { Table } from "./view.js" */

const PLAYS = new Set(["Summon", "CastSpell", "SetSecret", "Equip", "LayTerrain"]);

/** @param {Table} table @param {number} seat */
export function hand(table, seat) {
  const held = table.view.sides[seat].hand;
  if (!held) return null;
  const cards = tally(held).map(([name, count]) => handCard(table, name, count));
  return html(
    "section",
    { class: "hand", "data-scroll": "hand", "aria-label": "Your hand" },
    cards.length ? cards : html("p", { class: "quiet" }, "Your hand is empty."),
  );
}

/** @param {Table} table @param {string} name @param {number} count */
function handCard(table, name, count) {
  const face = table.view.cards[name];
  const { cost, value, kind, types, stats } = face;
  const playable = table.legal.some((command) => PLAYS.has(command.type) && command.card === name);
  const element = card(
    table,
    name,
    ["held", playable && "playable"],
    priceAndName(face),
    html(
      "div",
      { class: "nature" },
      types.map(sigil),
      stats ? `${stats.hp} HP · ${stats.eg} EG` : kind,
    ),
    stats && combatStats(stats),
    printedText(face),
    html(
      "footer",
      {},
      copies(count),
      playable ? `Playable · worth ${value}` : `Worth ${value} energy`,
    ),
  );
  table.piece(element, { id: keys.hand(name), state: count });
  return table.pick(element, keys.hand(name), `${name}, a ${kind} that costs ${cost}`);
}
