/** A card of a player's collection, away from any match. */

import { html } from "../../toolkit.js";
import { printedCard } from "./card.js";
import { summary } from "./words.js";

/** @import { Ability, Face } from "./view.js" */

/** @param {Pick<Face, "id" | "level" | "sides"> & {abilities?: Ability[]}} card */
export function collectible({ abilities = [], ...card }) {
  const sum = card.sides.reduce((total, side) => total + side);
  const walls = [...new Set(abilities.flatMap((ability) => ability.sides ?? []))];
  const face = { ...card, abilities, sum, walls, text: "" };
  return { picture: html("div", { class: "tiles" }, printedCard(face, 0)), text: summary(face) };
}
