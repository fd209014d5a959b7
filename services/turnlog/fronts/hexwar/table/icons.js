/** A line drawing for each kind of squad, about 16 units across and centred on the origin. */

import { picture, svg } from "../../toolkit.js";

/** @import { Profile } from "./view.js" */

const DRAWINGS = {
  crown: "M-6 5L-8-4L-3 0L0-6L3 0L8-4L6 5Z",
  horns: "M-4-2Q-9-3-7-8M4-2Q9-3 7-8M-5-2H5L3 7H-3ZM-2 1V2M2 1V2",
  wings: "M0 5Q-2-4-9-5Q-8 2 0 5Q8 2 9-5Q2-4 0 5Z",
  horseshoe: "M-7 6H-3.5Q-9-6 0-6.5Q9-6 3.5 6H7",
  spark: "M0-7L2-2L7 0L2 2L0 7L-2 2L-7 0L-2-2Z",
  bow: "M-3-7Q7 0-3 7ZM-7 0H8M5-2.5L8 0L5 2.5",
  shield: "M0-7L6-5Q6 4 0 7Q-6 4-6-5ZM0-3V3",
  sword: "M-6 6L6-6M6-6H3M6-6V-3M-6 1L-1 6",
};

/** Chooses a squad's drawing by its most distinctive feature. @param {Profile} profile */
function kind({ role, traits = [], spells, shot, shield }) {
  if (role === "general") return "crown";
  if (role === "behemoth") return "horns";
  if (spells) return "spark";
  if (traits.includes("flier")) return "wings";
  if (traits.includes("cavalry")) return "horseshoe";
  if (shot) return "bow";
  return shield ? "shield" : "sword";
}

/** @param {Profile} profile @param {string} [transform] */
export function emblem(profile, transform) {
  return svg("path", { class: "emblem", d: DRAWINGS[kind(profile)], transform });
}

/** An emblem to set among text. @param {Profile} profile */
export function icon(profile) {
  return picture("icon", "-10 -10 20 20", emblem(profile));
}
