/** The pictures on cards. Each fills a square of 24 units around the origin. */

import { svg } from "../../toolkit.js";

/** @import { Kind } from "./view.js" */

/** @type {Record<Kind, string>} */
const OUTLINES = {
  Berserker:
    "M1-12C2-6 9-3 9 4A9 8 0 0 1-9 4C-9 0-7-3-5-5L-3-1C-1-4-2-8 1-12ZM0 2C-5 7-3 10 0 10S5 7 0 2Z",
  Mace: "M4-12L6-8.5L10-10L8.5-6L12-4L8.5-2L10 2L6 .5L4 4L2 1L-9 12L-12 9L-1-2L-4-4L-.5-6L-2-10L2-8.5Z",
  Magnet: "M-10-11H-4V-7H-10ZM4-11H10V-7H4ZM-10-5.5H-4V1A4 4 0 0 0 4 1V-5.5H10V1A10 10 0 0 1-10 1Z",
  Phantom:
    "M-9 11V-2A9 9 0 0 1 9-2V11L4.5 7L0 11L-4.5 7ZM-5.5-2a2 2.5 0 1 0 0-.1ZM1.5-2a2 2.5 0 1 0 0-.1Z",
  Renegade: "M5-12L-9 2H-1L-5 12L9-3H1Z",
  Sage: "M-1-6Q-6-10-12-8V8Q-6 6-1 10ZM1-6Q6-10 12-8V8Q6 6 1 10Z",
  Shadow: "M2-11A11 11 0 1 0 11 4A9.5 9.5 0 0 1 2-11ZM7-8L8-5L11-4L8-3L7 0L6-3L3-4L6-5Z",
  Spy: "M-12 0Q0-15 12 0Q0 15-12 0ZM-5 0a5 5 0 1 0 0-.1ZM-2.5 0a2.5 2.5 0 1 0 0-.1Z",
  Traitor: "M0-12a2 2 0 0 1 2 2V-6H7V-3H3V6L0 12L-3 6V-3H-7V-6H-2V-10a2 2 0 0 1 2-2Z",
  Vampire:
    "M0-3L3-7L3.5-2Q7-3 8-8Q13-2 12 5Q9 2 7 6Q3 3 0 10Q-3 3-7 6Q-9 2-12 5Q-13-2-8-8Q-7-3-3.5-2L-3-7Z",
  Wall: "M-11-9H-1V-4H-11ZM1-9H11V-4H1ZM-11-2H-7V3H-11ZM-5-2H5V3H-5ZM7-2H11V3H7ZM-11 5H-1V10H-11ZM1 5H11V10H1Z",
};

/** @param {Kind} kind */
export function emblem(kind) {
  return svg("path", { class: "emblem", d: OUTLINES[kind] });
}

/** For a card with no ability: the higher its level, the more petals. @param {number} level */
export function rosette(level) {
  const pairs = level + 1;
  const petals = Array.from({ length: pairs }, (_, index) =>
    svg("path", {
      d: "M0-12Q5-6 0 0T0 12Q5 6 0 0T0-12",
      transform: `rotate(${(180 * index) / pairs})`,
    }),
  );
  return svg("g", { class: "rosette" }, petals);
}
