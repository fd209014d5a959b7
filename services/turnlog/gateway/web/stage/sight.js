/** Scrolling the page, and the boxes on a table, no further than it takes to show some pieces. */

/** The room, in pixels, that is left for a piece's ring. */
const MARGIN = 4;

/** @typedef {[number, number]} Span */

/** Shows all of these pieces if they fit, and otherwise at least one. Returns one that is in sight.
 * @param {Iterable<Element>} all */
export function bringIntoSight([...all]) {
  const boxOf = (/** @type {Element} */ piece) => piece.closest("[data-scroll]");
  const pieces = [...new Set(all.map(boxOf))].flatMap((box) => {
    const inside = all.filter((piece) => boxOf(piece) === box);
    return box ? scrollBox(box, inside) : inside;
  });
  const [seen] = scrollAlong(pieces, down, uncovered(), (by) => scrollBy(0, by));
  return /** @type {HTMLElement | undefined} */ (seen ?? all[0]);
}

/** Scrolls back from whatever lies below the table, so that as much of it shows as can.
 * @param {Element} board */
export function returnTo(board) {
  const [[top, bottom], [low, high]] = [down(board), uncovered()];
  scrollBy(0, Math.min(0, Math.max(top - low, bottom - high)));
}

/** Puts a piece in the middle of its box, unless it is well inside already.
 * @param {Element} box @param {Element} piece */
export function centreOn(box, piece) {
  const [left, top] = [across, down].map((axis) => {
    const [low, high] = axis(box);
    const offset = middle(axis(piece)) - middle([low, high]);
    return Math.abs(offset) > (high - low) / 3 ? offset : 0;
  });
  box.scrollBy(left, top);
}

/** @param {Element} box @param {Element[]} pieces */
function scrollBox(box, pieces) {
  const level = scrollAlong(pieces, across, across(box), (by) => box.scrollBy(by, 0));
  return scrollAlong(level, down, down(box), (by) => box.scrollBy(0, by));
}

/** Returns the pieces that are then in sight.
 * @param {Element[]} pieces @param {(element: Element) => Span} axis @param {Span} window
 * @param {(by: number) => void} scroll */
function scrollAlong(pieces, axis, [low, high], scroll) {
  if (!pieces.length) return pieces;
  const isInside = (/** @type {Span} */ [start, end]) => start >= low - 1 && end <= high + 1;
  const spans = pieces.map(axis);
  const [start, end] = [Math.min(...spans.flat()), Math.max(...spans.flat())];
  if (end - start <= high - low - 2 * MARGIN) {
    if (start < low - 1) scroll(start - low - MARGIN);
    else if (end > high + 1) scroll(end - high + MARGIN);
  } else if (!spans.some(isInside)) scroll(middle(spans[0]) - middle([low, high]));
  return pieces.filter((piece) => isInside(axis(piece)));
}

/** The height between the question, which sticks to the top, and a phone's text panel. @returns {Span} */
function uncovered() {
  const dock = document.querySelector(".dock");
  const isFixed = dock && getComputedStyle(dock).position === "fixed";
  const top = document.querySelector(".asking")?.clientHeight ?? 0;
  return [top, isFixed ? down(dock)[0] : innerHeight];
}

/** @param {Element} element @returns {Span} */
function across(element) {
  const { left, right } = element.getBoundingClientRect();
  return [left, right];
}

/** @param {Element} element @returns {Span} */
function down(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return [top, bottom];
}

/** @param {Span} span */
function middle([start, end]) {
  return (start + end) / 2;
}
