/** Readings of a position that several tables need. */

/** The seats in the order of play, ending with the viewer's own.
 * @param {number} count @param {number | null} viewer */
export function roundTheTable(count, viewer) {
  const first = viewer === null ? 0 : viewer + 1;
  return Array.from({ length: count }, (_, step) => (first + step) % count);
}

/**
 * After a reload or a hand-over, the events reach back to the deal. This keeps the present stretch
 * of them and the one before it.
 * @param {Json[]} events @param {string} opener The type of event that begins a stretch.
 */
export function lately(events, opener) {
  const starts = events.flatMap((event, index) => (event.type === opener ? [index] : []));
  return events.slice(starts.at(-2) ?? 0);
}
