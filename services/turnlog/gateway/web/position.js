/** Helpers for seats, events and click paths that several tables need. */

/** The seats in the order of play, ending with the viewer's own.
 * @param {number} count @param {number | null} viewer */
export function roundTheTable(count, viewer) {
  const first = viewer === null ? 0 : viewer + 1;
  return Array.from({ length: count }, (_, step) => (first + step) % count);
}

/**
 * The recent events: those from the last but one `opener` on, such as the last two turns'. A table
 * needs this because after a reload or a hand-over its events reach back to the deal.
 * @param {Json[]} events @param {string} opener An event type, such as "TurnBegan".
 */
export function lately(events, opener) {
  const starts = events.flatMap((event, index) => (event.type === opener ? [index] : []));
  return events.slice(starts.at(-2) ?? 0);
}

/** The paths for a command whose keys may be clicked in any order.
 * @param {string[]} keys @returns {string[][]} */
export function inAnyOrder(keys) {
  if (keys.length < 2) return [keys];
  return keys.flatMap((first, index) =>
    inAnyOrder(keys.toSpliced(index, 1)).map((rest) => [first, ...rest]),
  );
}
