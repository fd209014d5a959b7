/** The attack on a Guardian: its attackers one at a time, and their total against its own. */

import { html } from "../../toolkit.js";
import { arena, reserve, vacancy } from "./arena.js";
import { card } from "./cards.js";
import { emblem } from "./icons.js";
import { gate, sides, vitality } from "./reading.js";
import { aboutGuardian } from "./words.js";

/** @import { AssaultView, Table, View } from "./view.js" */

/** @param {Table} table @param {AssaultView} assault */
export function assault(table, assault) {
  const { view } = table;
  const { attacker, facing, met, beaten, boost } = assault;
  const defender = 1 - attacker;
  const { guardian } = view.players[defender];
  const shown = facing ? [...met, facing] : met;
  const [total, against] = [vitality(view, shown), guardian.vitality + boost];
  const corners = [
    {
      seat: attacker,
      figure: facing ? card(table, facing) : vacancy("Next attacker"),
      strength: total,
      aid: html("small", {}, "in all so far"),
    },
    {
      seat: defender,
      figure: portrait(table, defender),
      strength: against,
      aid: boost > 0 && html("small", {}, `with +${boost} from stones`),
    },
  ];
  const [, near] = sides(view);
  const fought = met.map((name, index) => {
    const earlier = met.slice(0, index).filter((each) => each === name).length;
    const spent = earlier < beaten.filter((each) => each === name).length;
    return card(table, name, { small: true, spent, note: spent ? "beaten" : "unbeaten" });
  });
  const nobody = html("p", {}, "Attackers line up here once they have met the Guardian.");
  return html(
    "section",
    { class: "fight" },
    html(
      "h2",
      {},
      `Attack on ${guardian.name} `,
      html("small", {}, `It falls to more than ${against} vitality in all.`),
    ),
    html("div", { class: "line" }, fought.length ? fought : nobody),
    arena(table, near === attacker ? corners : corners.toReversed()),
    reserve(table, attacker, "attacking", yetToCome(view, attacker, shown) ?? assault.count),
  );
}

/** @param {Table} table @param {number} seat */
function portrait(table, seat) {
  const { guardian } = table.view.players[seat];
  const element = html("div", { class: "portrait" }, emblem("guardian"), guardian.name);
  return table.readable(element, aboutGuardian(guardian));
}

/**
 * The attacking stack less those shown, if the viewer may look under its shield.
 * @param {View} view @param {number} attacker @param {string[]} shown
 */
function yetToCome(view, attacker, shown) {
  const stack = gate(view, 1 - attacker).stacks.find(({ seat }) => seat === attacker);
  if (!stack?.creatures) return null;
  return shown.reduce((left, name) => left.toSpliced(left.indexOf(name), 1), stack.creatures);
}
