/** The viewer's own cards. */

import { html } from "../../toolkit.js";
import { spread } from "./cards.js";
import { keys } from "./paths.js";

/** @import { Table } from "./view.js" */

const KINDS = ["creature", "shield", "terrain", "bribe", "spell", "item"];

/** @param {Table} table */
export function hand(table) {
  const { view } = table;
  const names = view.hand
    .map((name) => view.cards[name])
    .sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.number - a.number)
    .map((face) => face.name);
  const takingBack = table.chosen.length > 0 && table.candidates[0]?.type === "TakeBack";
  const invitation = "Take them back into your hand";
  return html(
    "section",
    { class: ["held", view.phase === "redraw" && "asked"], "aria-label": "Your hand" },
    takingBack &&
      table.pick(html("div", { class: "take-back" }, invitation), keys.hand, invitation),
    names.length ? spread(table, names, keys.held) : html("p", {}, "Your hand is empty."),
  );
}
