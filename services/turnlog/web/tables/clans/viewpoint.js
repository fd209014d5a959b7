/** Which way up the map lies, and which part of it a small screen shows. */

/** @import { View } from "./view.js" */

/** What deserves to be seen, the most pressing first. */
const SUBJECTS = [".contested", ".chosen", ".target", ".can"];

/** Each redraw makes a new box, so its scroll is kept here, by viewer.
 * @type {Map<number | null, {subject: string | undefined, left: number, top: number}>} */
const scrolls = new Map();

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
 * @param {HTMLElement} box It is left alone unless it is in the page when drawing ends.
 * @param {number | null} viewer
 */
export function followPlay(box, viewer) {
  queueMicrotask(() => {
    if (!box.isConnected) return;
    const kept = scrolls.get(viewer);
    const tiles = firstFound(box, kept ? SUBJECTS : [...SUBJECTS, ".home"]);
    const settled = !tiles.length || tiles.some((tile) => tile.dataset.cell === kept?.subject);
    const scroll = kept && settled ? kept : centredOn(tiles[0], box);
    scrolls.set(viewer, scroll);
    box.scrollTo(scroll.left, scroll.top);
    box.addEventListener("scroll", () =>
      Object.assign(scroll, { left: box.scrollLeft, top: box.scrollTop }),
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

/** @param {HTMLElement} tile @param {HTMLElement} box */
function centredOn(tile, box) {
  return {
    subject: tile.dataset.cell,
    left: tile.offsetLeft + (tile.offsetWidth - box.clientWidth) / 2,
    top: tile.offsetTop + (tile.offsetHeight - box.clientHeight) / 2,
  };
}
