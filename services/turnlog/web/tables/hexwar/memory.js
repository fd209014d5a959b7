/**
 * What one drawing hands on to the next. An update holds only its own events, and a bot answers at
 * once, so without this the dice would be gone before anyone had read them.
 */

import { reportsOf } from "./reports.js";

/** @import { Report } from "./reports.js" */
/** @import { Table } from "./view.js" */

const MOST_REPORTS = 12;

/** @type {{field: Element, events: Json[], reports: Report[]} | null} */
let last = null;

/**
 * The reports, with the latest update's first, and the field's scroll. A drawing that has left the
 * page belonged to another match or seat, and hands on nothing.
 * @param {Table} table
 */
export function recall({ view, events }) {
  const before = last?.field.isConnected ? last : null;
  const fresh = before?.events === events ? [] : reportsOf(view, events).slice(-MOST_REPORTS);
  return {
    reports: [...fresh, ...(before?.reports ?? [])].slice(0, MOST_REPORTS),
    scroll: before && { left: before.field.scrollLeft, top: before.field.scrollTop },
  };
}

/** @param {Element} field @param {Table} table @param {Report[]} reports */
export function remember(field, { events }, reports) {
  last = { field, events, reports };
}
