/** The profile of the squad that was last pointed at, or else of the one in hand. */

import { fill, html } from "../../toolkit.js";
import { icon } from "./icons.js";
import { called, condition } from "./words.js";

/** @import { ProfileFace, SquadView, Table, View, Weapon } from "./view.js" */

const NONE = "–";
const WEAPON_COLUMNS = ["Dice", "Hit", "Range", "Pierce", "Might", "Dmg"];

/** @param {Table} table @param {SquadView | undefined} first */
export function profileCard(table, first) {
  const hint = html("p", { class: "quiet" }, "Point at or tap a squad to see its profile.");
  const element = html("section", { class: "card", "aria-label": "Profile" }, hint);
  /** @param {SquadView} squad */
  const show = (squad) => void fill(element, face(table.view, squad));
  if (first) show(first);
  return { element, show };
}

/** @param {number | null | undefined} need */
function test(need) {
  return need ? `${need}+` : NONE;
}

/** @param {View} view @param {SquadView} squad */
function face(view, squad) {
  const printed = view.profiles[squad.profile];
  return html(
    "div",
    { class: `seat-${squad.seat}` },
    figures(printed, called(squad), `${squad.pieces}/${printed.profile.pieces ?? 1}`),
    html("p", { class: "condition" }, condition(view, squad).join(" · ")),
  );
}

/** @param {ProfileFace} printed @param {string} title @param {string | number} pieces */
export function figures({ profile, cost }, title, pieces) {
  const numbers = {
    Pieces: pieces,
    Health: profile.health,
    Move: profile.move,
    Morale: test(profile.morale),
    Shield: test(profile.shield),
    Armour: profile.armour ?? NONE,
    Tough: profile.toughness,
    Ward: test(profile.ward),
  };
  const kind = [profile.role, ...(profile.traits ?? []), `${cost} points`].join(" · ");
  return [
    html("header", {}, icon(profile), html("b", {}, title), html("small", {}, kind)),
    html(
      "dl",
      {},
      Object.entries(numbers).map(([name, value]) =>
        html("div", {}, html("dt", {}, name), html("dd", {}, value)),
      ),
    ),
    html(
      "table",
      {},
      html(
        "tr",
        {},
        html("td"),
        WEAPON_COLUMNS.map((name) => html("th", { scope: "col" }, name)),
      ),
      weapon("Melee", profile.melee),
      profile.shot && weapon("Shot", profile.shot),
    ),
    profile.spells && html("p", {}, `Casts ${profile.spells.join(", ")}`),
  ];
}

/** @param {string} name @param {Weapon} weapon */
function weapon(name, { attacks = 1, hit, range = 1, piercing, might, damage = 1 }) {
  const cells = [attacks, hit ? test(hit) : "sure", range, piercing ?? NONE, might ?? NONE, damage];
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, name),
    cells.map((cell) => html("td", {}, cell)),
  );
}
