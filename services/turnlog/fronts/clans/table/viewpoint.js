/** Which way up the map lies, and which part of it a small screen shows. */

import { onceShown } from "../../toolkit.js";

/** @import { View } from "./view.js" */

/** Selectors for the tiles that the map scrolls to, the most important first. */
const SUBJECTS = [".contested", ".chosen", ".target", ".can"];

/**
 * The numbers of the rows from the top, and of the columns from the left. The map is turned round
 * where that brings the viewer's fortress to the near edge.
 * @param {View} view
 */
export function lines({ seat, clans, size }) {
  const numbers = [...Array(size).keys()];
  return seat !== null && clans[seat].fortress[0] < size / 2 ? numbers.reverse() : numbers;
}

/**
 * Centres the map on each new subject, and otherwise leaves it where the viewer scrolled it.
 * @param {HTMLElement} box @param {{subject?: string}} memory The spot last centred on.
 */
export function followPlay(box, memory) {
  onceShown(box, () => {
    const tiles = firstFound(box, memory.subject ? SUBJECTS : [...SUBJECTS, ".home"]);
    if (!tiles.length || tiles.some((tile) => tile.dataset.cell === memory.subject)) return;
    const [tile] = tiles;
    memory.subject = tile.dataset.cell;
    box.scrollTo(
      tile.offsetLeft + (tile.offsetWidth - box.clientWidth) / 2,
      tile.offsetTop + (tile.offsetHeight - box.clientHeight) / 2,
    );
  });
  return box;
}

/** All that fits the first selector that fits anything.
 * @param {HTMLElement} box @param {string[]} selectors */
function firstFound(box, selectors) {
  const selector = selectors.find((each) => box.querySelector(each));
  return /** @type {HTMLElement[]} */ (selector ? [...box.querySelectorAll(selector)] : []);
}
