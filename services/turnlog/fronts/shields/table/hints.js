/** Tells a newcomer where to click for each kind of command on offer. */

import { html } from "../../toolkit.js";

/** @import { Table } from "./view.js" */

const HINTS = new Map([
  ["TakeBack", "To rearrange a stronghold, click it to pick its cards up."],
  ["PlaceCard", "Click a card, then a stronghold: creatures first, then a shield."],
  ["DiscardCard", "To discard, click a card, then your discards."],
  ["MoveShield", "Click a shield, then where it should go."],
  ["AttackGuardian", "To attack the Guardian, click the shield at its gate, then the Guardian."],
  ["PickCreature", "Click a creature, then the arena."],
  ["AddRanged", "To shoot, click a ranged creature, then the arena."],
  ["PlayCard", "To play a card, click it in your hand, then the arena."],
  ["AttackSecondary", "Click a creature, then an enemy in the line."],
  ["Retreat", "Click the battlefield, then a space to fall back to."],
  ["LayTerrain", "Click a terrain card, then the land."],
  ["LayFaceDown", "To lay any card as terrain, click your stones, the card, then the land."],
  ["GiveUpCreature", "To give up a creature, click it in your stacks, then your discards."],
]);

/** @param {Table} table */
export function hint(table) {
  const items = sentences(table).map((text) => html("li", {}, text));
  return items.length > 0 && html("ul", { class: "hints" }, items);
}

/** @param {Table} table */
function sentences({ candidates, chosen }) {
  const kinds = new Set(candidates.map((each) => (each.face_down ? "LayFaceDown" : each.type)));
  if (kinds.has("MoveShield") && chosen.length > 1)
    return ["Two routes lead there. Choose one above the table."];
  return [...HINTS].filter(([kind]) => kinds.has(kind)).map(([, text]) => text);
}
