/** Making a card or a cell readable and clickable. */

/** @import { Table } from "./view.js" */

/**
 * Even what cannot be clicked takes the focus, so that the keyboard reaches its explanation,
 * except during a choice, when Tab should run through the targets.
 * @template {Element} E
 * @param {Table} table @param {E} element @param {string} text
 */
export function readable(table, element, text) {
  element.setAttribute("role", "img");
  element.setAttribute("aria-label", text);
  if (!table.chosen.length) element.setAttribute("tabindex", "0");
  return table.explain(element, text);
}

/**
 * @template {Element} E
 * @param {Table} table @param {E} element @param {string} key @param {string} text
 */
export function piece(table, element, key, text) {
  return table.pick(readable(table, element, text), key, text);
}
