/** One card, drawn on a square of 100 units around the origin. */

import { mark, picture, svg } from "../../toolkit.js";
import { emblem, rosette } from "./icons.js";
import { needsSacrifice, SIDES } from "./words.js";

/** @import { Ability, Face, Kind, Shift, TileView } from "./view.js" */

/** Where each side's number stands, clockwise from the top. */
const SPOTS = ["0 -33", "34 0", "0 33", "-34 0"];

/** A changed number stands on a plate that points the way it went. */
const PLATES = { above: "M0-14L12-7V10H-12V-7Z", below: "M0 14L12 7V-10H-12V7Z" };

/** A card that is not on the board. @param {Face} card @param {number} seat */
export function printedCard(card, seat) {
  const abilities = card.abilities.map(({ type, rounds }) => ({ type, rounds, idle: false }));
  return blank(
    seat,
    [needsSacrifice(card) && "gilded"],
    print(card, abilities),
    walls(card),
    card.sides.map((value, side) => number(value, side, "printed")),
  );
}

/** A card on the board, as it counts now. @param {TileView} tile */
export function playedCard(tile) {
  const { card, values, shifts, owner } = tile;
  if (!card || !values || !shifts) return back(tile);
  const abilities = card.abilities.map((ability) => asPlayed(ability, tile));
  return blank(
    owner,
    [needsSacrifice(card) && "gilded", tile.face_down && "face-down", tile.shadowed && "shadowed"],
    print(card, abilities),
    !tile.face_down && walls(card),
    values.map((value, side) => number(value, side, shifts[side])),
  );
}

/** Another seat's face-down Spy. @param {TileView} tile */
function back({ owner, counters }) {
  return blank(
    owner,
    ["face-down", "back"],
    svg(
      "g",
      { transform: "scale(1.25)" },
      powers([{ type: "Spy", rounds: counters.Spy, idle: false }]),
    ),
  );
}

/** @typedef {{ type: Kind, rounds?: number | null, idle: boolean }} Power */

/** An ability is idle when it is spent or asleep. @param {Ability} ability @param {TileView} tile */
function asPlayed({ type, rounds }, tile) {
  const left = tile.counters[type];
  return {
    type,
    rounds: left,
    idle: left === undefined && (typeof rounds === "number" || tile.face_down),
  };
}

/** @param {number} seat @param {(string | false)[]} looks @param {Child[]} children */
function blank(seat, looks, ...children) {
  return picture(
    ["card", `seat-${seat}`, ...looks],
    "-50 -50 100 100",
    svg("rect", { class: "frame", x: -49, y: -49, width: 98, height: 98, rx: 8 }),
    svg("path", { class: "lozenge", d: "M0-47L47 0L0 47L-47 0Z" }),
    svg("text", { class: "owner", x: -36, y: -37 }, mark(seat)),
    children,
  );
}

/** The level, the sum and the picture. @param {Face} card @param {Power[]} abilities */
function print(card, abilities) {
  return [
    svg("text", { class: "small-print", x: 35, y: -37 }, `L${card.level}`),
    svg("text", { class: "small-print", x: 33, y: 37 }, `Σ${card.sum}`),
    abilities.length
      ? powers(abilities)
      : svg("g", { transform: "scale(1.5)" }, rosette(card.level)),
  ];
}

/**
 * One ability fills the middle. Two share it, with their names one above the other.
 * @param {Power[]} abilities
 */
function powers(abilities) {
  const alone = abilities.length === 1;
  return abilities.map(({ type, rounds, idle }, index) => {
    const [x, y, scale] = alone ? [0, -5, 1.1] : [index ? 11 : -11, -8, 0.75];
    return svg(
      "g",
      { class: ["power", idle && "idle"] },
      svg("g", { transform: `translate(${x} ${y}) scale(${scale})` }, emblem(type)),
      svg("text", { class: "name", y: alone ? 16 : 7 + 8 * index }, type),
      typeof rounds === "number" && counter(rounds, alone || index ? 21 : -21),
    );
  });
}

/** @param {number} rounds @param {number} x */
function counter(rounds, x) {
  return svg(
    "g",
    { class: "counter", transform: `translate(${x} -22)` },
    svg("circle", { r: 7.5 }),
    svg("text", {}, rounds),
  );
}

/** @param {number} value @param {number} side @param {Shift} shift */
function number(value, side, shift) {
  return svg(
    "g",
    { class: ["value", shift], transform: `translate(${SPOTS[side]})` },
    shift !== "printed" && svg("path", { d: PLATES[shift] }),
    svg("text", {}, value),
  );
}

/** Battlements along each walled side, in two courses if it has Wall twice. @param {Face} card */
function walls(card) {
  const double = card.abilities.filter(({ type }) => type === "Wall").length > 1;
  return card.walls.map((side) =>
    svg(
      "g",
      { class: "card-wall", transform: `rotate(${90 * SIDES.indexOf(side)})` },
      svg("path", { class: "mortar", d: "M-45-47.5H45" }),
      svg("path", { class: "bricks", d: "M-44-47.5H44" }),
      double && svg("path", { class: "bricks", d: "M-28-41.5H-14M14-41.5H28" }),
    ),
  );
}
