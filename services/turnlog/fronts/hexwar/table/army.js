/** A seat's strip: its score, its squads, and the skills or spells that it may use. */

import { badge, counted, html } from "../../toolkit.js";
import { icon } from "./icons.js";
import { inHand, keys } from "./paths.js";
import { inspectable } from "./squad.js";
import { called, described } from "./words.js";

/** @import { Inspect } from "./squad.js" */
/** @import { SquadView, Table } from "./view.js" */

/** @param {Table} table @param {number} seat @param {"near" | "far"} side @param {Inspect} inspect */
export function army(table, seat, side, inspect) {
  const { view, names } = table;
  const { faction, command_points } = view.armies[seat];
  const squads = view.squads.filter((squad) => squad.seat === seat);
  const casting = view.phase === "magic" && view.active === seat;
  return html(
    "section",
    { class: `army ${side} seat-${seat}` },
    html("div", { class: "who" }, badge(seat, names), html("small", {}, faction)),
    table.readable(
      figure("score", view.scores[seat], "points"),
      "The points of the enemy pieces killed or routed, and a head start for the army that began.",
    ),
    table.readable(
      figure("command", command_points, "command"),
      `${counted(command_points, "command point")} left to spend on skills.`,
    ),
    html("div", { class: "powers" }, casting ? spells(table, squads) : skills(table, seat)),
    html(
      "ul",
      { class: "muster" },
      squads.map((squad) => chip(table, squad, inspect)),
    ),
  );
}

/** @param {string} kind @param {number} value @param {string} caption */
function figure(kind, value, caption) {
  return html("div", { class: `figure ${kind}` }, html("b", {}, value), html("small", {}, caption));
}

/** @param {string} name @param {string | number} price */
function power(name, price) {
  return html("span", { class: "power" }, name, html("b", {}, price));
}

/** Both seats may have a skill of one name, so only the player's own can be picked.
 * @param {Table} table @param {number} seat */
function skills(table, seat) {
  return table.view.armies[seat].skills.map(({ skill: { name, cost }, text }) => {
    const element = table.readable(power(name, cost), `${name}\n${text}`);
    return seat === table.seat
      ? table.pick(element, keys.skill(name), `${name}. ${text}`)
      : element;
  });
}

/** @param {Table} table @param {SquadView[]} squads */
function spells(table, squads) {
  const { view } = table;
  const known = squads.flatMap(
    (squad) => (squad.pieces && view.profiles[squad.profile].profile.spells) || [],
  );
  return [...new Set(known)].map((name) => {
    const { spell, text } = view.spells[name];
    const element = table.readable(power(name, `${spell.number}+`), `${name}\n${text}`);
    return table.pick(element, keys.spell(name), `${name}. ${text}`);
  });
}

/** @param {Table} table @param {SquadView} squad @param {Inspect} inspect */
function chip(table, squad, inspect) {
  const { profile } = table.view.profiles[squad.profile];
  const element = html(
    "li",
    {
      class: [
        squad.pieces ? !squad.hexes.length && "reserve" : "gone",
        squad === inHand(table) && "in-hand",
      ],
      style: { "--strength": `${(100 * squad.pieces) / (profile.pieces ?? 1)}%` },
      "aria-label": `${called(squad)}, ${counted(squad.pieces, "piece")}`,
    },
    icon(profile),
    squad.id,
  );
  return table.readable(inspectable(element, squad, inspect), described(table.view, squad));
}
