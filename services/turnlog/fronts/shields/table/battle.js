/** A battle: both combat hands, the line of creatures shown so far, and the present match-up. */

import { html, mark } from "../../toolkit.js";
import { arena, reserve, vacancy } from "./arena.js";
import { card, tag } from "./cards.js";
import { keys } from "./paths.js";
import { sides, vitality } from "./reading.js";
import { at } from "./words.js";

/** @import { BattleView, FighterView, SideView, Table } from "./view.js" */

const STAGES = {
  command: "Each side may pick a command creature in secret.",
  primary: "Each side picks a creature in secret.",
  window: "Each side may add to the match-up.",
  secondary: "Creatures left over may attack survivors.",
  total: "The survivors are added up.",
  retreat: "The loser retreats.",
};

/** @param {Table} table @param {BattleView} battle */
export function battle(table, battle) {
  const [far, near] = sides(table.view);
  const combatHand = (/** @type {number} */ seat) => {
    const { waiting, count } = battle.sides[seat];
    const role = seat === battle.attacker ? "attacking" : "defending";
    return reserve(table, seat, role, waiting ?? count);
  };
  return html(
    "section",
    { class: "fight" },
    html("h2", {}, `Battle on ${at(battle.space)} `, html("small", {}, STAGES[battle.stage])),
    combatHand(far),
    line(table, battle),
    arena(
      table,
      [near, far].map((seat) => corner(table, battle, seat)),
    ),
    combatHand(near),
  );
}

/**
 * @param {Table} table @param {BattleView} battle @param {number} seat
 * @returns {import("./arena.js").Corner}
 */
function corner(table, { stage, sides, strengths }, seat) {
  const side = sides[seat];
  if (stage === "command" || stage === "primary") {
    const unseen = vacancy(`${mark(seat)} ${side.chosen ? "Has chosen" : "Choosing"}`);
    return { seat, figure: side.pick ? card(table, side.pick, { note: "face down" }) : unseen };
  }
  if (stage === "window") {
    const { card: name, fate } = side.line[side.front];
    const spent = fate !== "standing";
    return {
      seat,
      figure: card(table, name, { spent, note: spent ? fate : mark(seat) }),
      strength: strengths?.[seat],
      aid: side.aid.map((each) => tag(table, each)),
    };
  }
  const standing = side.line.filter(({ fate }) => fate === "standing").map((each) => each.card);
  const hidden = side.waiting ? 0 : side.count;
  return {
    seat,
    figure: null,
    strength: vitality(table.view, [...standing, ...(side.waiting ?? [])]),
    aid: html("small", {}, `${mark(seat)} vitality left`, hidden > 0 && `, and ${hidden} hidden`),
  };
}

/**
 * The two creatures of a match-up share a column. Those that had none stand to either side.
 * @param {Table} table @param {BattleView} battle
 */
function line(table, battle) {
  /** @type {FighterView["role"][][]} */
  const groups = [["command"], ["primary"], ["ranged", "secondary", "unplayed"]];
  const seats = sides(table.view);
  const columns = groups.flatMap((roles) => {
    const ranks = seats.map((seat) => places(battle.sides[seat], roles));
    const length = Math.max(...ranks.map((rank) => rank.length));
    return Array.from({ length }, (_, column) =>
      html(
        "div",
        { class: ["file", roles.includes("primary") && "match-up"] },
        seats.map((seat, row) =>
          column < ranks[row].length
            ? fighter(table, battle, seat, ranks[row][column])
            : html("div"),
        ),
      ),
    );
  });
  const nobody = html("p", {}, "Creatures line up here as they are shown.");
  return html("div", { class: "line", "data-scroll": "line" }, columns.length ? columns : nobody);
}

/** @param {SideView} side @param {FighterView["role"][]} roles */
function places(side, roles) {
  return side.line.flatMap(({ role }, place) => (roles.includes(role) ? [place] : []));
}

/** @param {Table} table @param {BattleView} battle @param {number} seat @param {number} place */
function fighter(table, battle, seat, place) {
  const side = battle.sides[seat];
  const { card: name, fate } = side.line[place];
  const fighting = battle.stage === "window" && place === side.front;
  const note = `${mark(seat)} ${status(side.line[place], fighting)}`;
  const element = card(table, name, { small: true, spent: fate !== "standing", note });
  element.classList.add(`seat-${seat}`);
  if (seat === table.seat) return element;
  return table.pick(element, keys.foe(place), `Enemy ${place + 1}, ${name}`);
}

/** @param {FighterView} fighter @param {boolean} fighting */
function status({ role, fate, pressure }, fighting) {
  if (fate !== "standing") return fate;
  if (fighting) return "fighting";
  if (pressure) return `${pressure} against`;
  return role === "primary" ? "matched" : role;
}
