/** Making a card or a cell readable and clickable. */

/** @import { Table } from "./view.js" */

/**
 * A card's drawing is hidden from screen readers, so its explanation is also its label.
 * @template {Element} E
 * @param {Table} table @param {E} element @param {string} text
 */
export function labelled(table, element, text) {
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", text);
  return table.readable(element, text);
}

/**
 * @template {Element} E
 * @param {Table} table @param {E} element @param {string} key @param {string} text
 */
export function piece(table, element, key, text) {
  return table.pick(labelled(table, element, text), key, text);
}
