/** Keeping a table usable as it is drawn again: its scroll, focus, help and spoken names. */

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

/** One of these pieces that is wholly in sight. If none is, the page scrolls to the first.
 * @param {Iterable<Element>} pieces */
export function bringIntoSight([...pieces]) {
  const inSight = pieces.find((piece) => {
    const { x, width, top, bottom } = piece.getBoundingClientRect();
    const ends = [top + 2, bottom - 2].map((y) => document.elementFromPoint(x + width / 2, y));
    return ends.every((element) => element?.closest(".board"));
  });
  if (!inSight) pieces[0]?.scrollIntoView({ block: "center", inline: "nearest" });
  return /** @type {HTMLElement | undefined} */ (inSight ?? pieces[0]);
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
 * Keeps `help` on what was last pointed at. The listeners are on the board, since a browser makes
 * a Tab stop of any SVG element that listens for the focus. A mouse must move to count, so that a
 * table which scrolls under it changes nothing.
 * @param {HTMLElement} board @param {HTMLElement} help
 */
export function followPointing(board, help) {
  for (const type of ["pointermove", "pointerdown", "focusin"])
    board.addEventListener(type, (event) => {
      const target = /** @type {Element} */ (event.target);
      if (type === "focusin" && !target.matches(":focus-visible")) return;
      const text = explanation(target);
      if (text && text !== help.textContent) fill(help, text);
    });
}

/** Names a piece. Its print follows the label, since someone who steers by voice says what they see.
 * @param {Element} piece @param {string} label */
export function announce(piece, label) {
  const isDrawn = piece instanceof SVGElement;
  piece.ariaLabel = isDrawn ? label : null;
  if (!isDrawn) piece.prepend(html("span", { class: "spoken", role: "img", "aria-label": label }));
}
