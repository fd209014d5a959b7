/** Keeping a table usable as it is drawn again: its scroll, its focus and its spoken names. */

import { fill, html } from "./dom.js";

/** Replaces the drawing, and scrolls its boxes as the last one's were.
 * @param {Element} board @param {Element} drawing */
export function redraw(board, drawing) {
  const scrolls = [...board.querySelectorAll("[data-scroll]")].map((box) => ({
    name: box.getAttribute("data-scroll"),
    left: box.scrollLeft,
    top: box.scrollTop,
  }));
  fill(board, drawing);
  // The keyboard must be able to scroll a box that has nothing else to stop at.
  for (const box of board.querySelectorAll("[data-scroll]:not(:has([tabindex]))"))
    box.setAttribute("tabindex", "0");
  for (const { name, ...place } of scrolls)
    board.querySelector(`[data-scroll="${name}"]`)?.scrollTo(place);
}

/** Puts the keyboard focus back after a redraw: on the same thing, or else on the bare board.
 * @param {Element} lost @param {HTMLElement} board @param {HTMLElement} actions */
export function refocus(lost, board, actions) {
  const nameOf = (/** @type {Element} */ each) =>
    each.getAttribute("data-pick") ?? each.textContent;
  const same = [
    ...board.querySelectorAll("[data-pick]"),
    ...actions.querySelectorAll("button"),
  ].find((each) => nameOf(each) === nameOf(lost));
  /** @type {HTMLElement} */ (same ?? board).focus({ preventScroll: true });
}

/** Gives the focus to a target that is in sight, and scrolls only if none is.
 * @param {Element[]} targets */
export function goTo(targets) {
  const inSight = targets.find((target) => {
    const { x, y, width, height } = target.getBoundingClientRect();
    return document.elementFromPoint(x + width / 2, y + height / 2)?.closest(".board");
  });
  const target = /** @type {HTMLElement | undefined} */ (inSight ?? targets[0]);
  target?.focus({ preventScroll: true });
  if (!inSight) target?.scrollIntoView({ block: "center", inline: "nearest" });
}

/** Names a piece. Its print follows the label, since someone who steers by voice says what they see.
 * @param {Element} piece @param {string} label */
export function announce(piece, label) {
  const isDrawn = piece instanceof SVGElement;
  piece.ariaLabel = isDrawn ? label : null;
  if (!isDrawn) piece.prepend(html("span", { class: "spoken", role: "img", "aria-label": label }));
}
