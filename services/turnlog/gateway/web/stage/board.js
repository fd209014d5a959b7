/** Keeping a table usable as it is drawn again: its scroll, focus, help and spoken names. */

import { fill, html } from "../dom.js";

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
    ...board.querySelectorAll("[data-pick], button"),
    ...actions.querySelectorAll("button"),
  ].find((each) => nameOf(each) === nameOf(lost));
  /** @type {HTMLElement} */ (same ?? board).focus({ preventScroll: true });
}

/** @type {WeakMap<Element, string>} */
const texts = new WeakMap();

/** @template {Element} E @param {E} element @param {string} text */
export function explain(element, text) {
  texts.set(element, text);
  return element;
}

/** The text of the innermost explained element that holds this one.
 * @param {Element | null} element @returns {string | undefined} */
export function explanation(element) {
  return element ? (texts.get(element) ?? explanation(element.parentElement)) : undefined;
}

/**
 * Reports what is pointed at, tapped or focused. The listeners are on the board, since a browser makes
 * a Tab stop of any SVG element that listens for the focus. A mouse must move to count, so that a
 * table which scrolls under it changes nothing.
 * @param {HTMLElement} board @param {(target: Element) => void} report
 */
export function followPointing(board, report) {
  for (const type of ["pointermove", "pointerdown", "focusin"])
    board.addEventListener(type, (event) => {
      const target = /** @type {Element} */ (event.target);
      if (type !== "focusin" || target.matches(":focus-visible")) report(target);
    });
}

/** Names a piece. Its print follows the label, since someone who steers by voice says what they see.
 * @param {Element} piece @param {string} label */
export function announce(piece, label) {
  const isDrawn = piece instanceof SVGElement;
  piece.ariaLabel = isDrawn ? label : null;
  if (!isDrawn) piece.prepend(html("span", { class: "spoken", role: "img", "aria-label": label }));
}
