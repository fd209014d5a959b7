/**
 * Input counts only for what was on the screen when it began. This watches the whole document, so
 * no page and no table has to think about double clicks, held keys or a redraw under a finger.
 */

const DOUBLE_MS = 500;
const LONGEST_HOLD_MS = 1500;
/** How far apart, in pixels, the two halves of a double click or a double tap may land. */
const REACH = { mouse: 6, finger: 32 };
const FIELDS = "input, select, textarea, label";

/** @type {PointerEvent | null} */
let press = null;
/** The last click that counted. @type {{target: Element, press: PointerEvent} | null} */
let counted = null;
let released = Promise.resolve();
let release = () => {};

/** Resolves once nothing is being pressed. A redraw before then would lose the click. */
export function handsOff() {
  return released;
}

export function watchGestures() {
  addEventListener("pointerdown", notePress, true);
  addEventListener("pointermove", noteLeaving, true);
  // A press that does not count must not move the focus either.
  for (const type of /** @type {const} */ (["mousedown", "click"]))
    addEventListener(type, judgeClick, true);
  addEventListener("keydown", judgeKey, true);
  // The click follows the release, and must still find its element.
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => setTimeout(release, 50), true);
}

/** @param {PointerEvent} event */
function notePress(event) {
  press = event;
  release();
  released = new Promise((resolve) => {
    release = resolve;
    setTimeout(resolve, LONGEST_HOLD_MS);
  });
}

/** A mouse that has left the spot is on its way to a new click. @param {PointerEvent} event */
function noteLeaving(event) {
  if (counted && !isNear(event, counted.press)) counted = null;
}

/** @param {PointerEvent} one @param {PointerEvent} other */
function isNear(one, other) {
  const reach = one.pointerType === "mouse" ? REACH.mouse : REACH.finger;
  return Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) <= reach;
}

/** The second half of a double click counts only on the very element that took the first,
 * or on a piece that the first has turned into a target, which asks to be clicked again.
 * @param {MouseEvent} event */
function judgeClick(event) {
  const target = /** @type {Element} */ (event.target);
  if (!press || !event.detail || target.closest(FIELDS)) return;
  const isSecond =
    counted &&
    isNear(press, counted.press) &&
    (event.detail > 1 || press.timeStamp - counted.press.timeStamp < DOUBLE_MS);
  const wasRedrawn = !(/** @type {Element} */ (press.target).isConnected);
  const key = target.closest(".target")?.getAttribute("data-pick");
  const first = counted?.target.closest(".can, .target")?.getAttribute("data-pick");
  const asksAgain = key && key === first;
  if (wasRedrawn || (isSecond && target !== counted?.target && !asksAgain)) ignore(event);
  else if (event.type === "click") counted = { target, press };
}

/** @param {KeyboardEvent} event */
function judgeKey(event) {
  const isTyping = /** @type {Element} */ (event.target).closest(FIELDS);
  if (event.repeat && isPress(event) && !isTyping) ignore(event);
}

/** Whether this is a click by a finger. @param {Event} event */
export function isTap(event) {
  return event instanceof MouseEvent && event.detail > 0 && press?.pointerType === "touch";
}

/** Whether this key presses a button. @param {KeyboardEvent} event */
export function isPress(event) {
  return event.key === "Enter" || event.key === " ";
}

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Lets an arrow key move the focus to the nearest of `choices` that lies in its direction. From
 * the bare board, Tab goes straight to the first of them.
 * @param {KeyboardEvent} event @param {Element[]} choices */
export function steer(event, choices) {
  const isEntering = event.key === "Tab" && !event.shiftKey && event.target === event.currentTarget;
  const arrow = isEntering ? [0, 0] : ARROWS[event.key];
  if (!arrow || !choices.length) return;
  event.preventDefault();
  const from = /** @type {Element} */ (event.target);
  const [x, y] = centre(from);
  const ahead = choices.flatMap((element) => {
    const [right, down] = centre(element).map((each, axis) => each - [x, y][axis]);
    const along = right * arrow[0] + down * arrow[1];
    const aside = Math.abs(right * arrow[1] + down * arrow[0]);
    return along > 1 ? [{ element, distance: along + 2 * aside }] : [];
  });
  const [nearest] = ahead.sort((one, other) => one.distance - other.distance);
  const next = choices.includes(from) ? nearest?.element : choices[0];
  /** @type {HTMLElement | undefined} */ (next)?.focus();
}

/** @param {Element} element */
function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}
