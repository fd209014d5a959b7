/**
 * Animates what has changed between two drawings of a table. The new drawing is whole and takes
 * input at once: only its looks lag, and nothing that can be clicked is ever out of its place.
 */

const TIMING = { duration: 450, easing: "ease-out" };
const ARRIVAL = { opacity: [0, 1], transform: ["scale(1.3)", "none"] };
const STILLNESS = matchMedia("(prefers-reduced-motion: reduce)");

/** @typedef {Piece & {element: Element}} Drawn */
/** @typedef {PropertyIndexedKeyframes} Frames */

export class Motion {
  constructor() {
    /** The pieces of the drawing in the page, and of the one being made. @type {Map<string, Drawn>} */
    this.shown = new Map();
    /** @type {Map<string, Drawn>} */
    this.next = new Map();
    /** What the latest news set going. A click draws the table again, and must not cut it short.
     * @type {Map<string, Frames>} */
    this.playing = new Map();
    this.began = 0;
  }

  /** @template {Element} E @param {E} element @param {Piece} piece */
  note(element, piece) {
    this.next.set(piece.id, { ...piece, element });
    return element;
  }

  /** @param {() => void} redraw Puts the new drawing in the page.
   * @param {"step" | "jump" | "none"} news How its position follows from the last one drawn. */
  across(redraw, news) {
    const { shown, next } = this;
    const isAnimated = news === "step" && !STILLNESS.matches;
    const places = new Map(
      isAnimated ? [...shown.values()].map((each) => [each, place(each)]) : [],
    );
    redraw();
    [this.shown, this.next] = [next, new Map()];
    if (news !== "none") [this.playing, this.began] = [new Map(), performance.now()];
    for (const [id, now] of isAnimated ? next : []) {
      const was = shown.get(now.from ?? "") ?? shown.get(id);
      const frames = was ? change(was, now, places.get(was)) : ARRIVAL;
      if (frames) this.playing.set(id, frames);
    }
    const elapsed = performance.now() - this.began;
    for (const [id, frames] of elapsed < TIMING.duration ? this.playing : []) {
      const element = next.get(id)?.element;
      element?.animate(harmless(frames, element), { ...TIMING, delay: -elapsed });
    }
  }
}

/** @param {Drawn} piece */
function place({ element }) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return width ? [x + width / 2, y + height / 2] : undefined;
}

/** @param {Drawn} was @param {Drawn} now @param {number[] | undefined} start @returns {Frames | null} */
function change(was, now, start) {
  const end = (was.id !== now.id || was.at !== now.at) && place(now);
  if (start && end) {
    const { element } = now;
    const scale = (element instanceof SVGGElement && element.getScreenCTM()?.a) || 1;
    const [x, y] = start.map((each, axis) => (each - end[axis]) / scale);
    return { transform: [`translate(${x}px, ${y}px)`, "none"], zIndex: [2, 2] };
  }
  const flash = { filter: ["brightness(2.2)", "none"] };
  if (was.face !== now.face) return { ...flash, transform: ["scaleX(0)", "none"] };
  return was.state === now.state ? null : flash;
}

/** What takes clicks keeps its shape and place, and what moves lets clicks through.
 * @param {Frames} frames @param {Element} element @returns {Frames} */
function harmless({ transform, ...looks }, element) {
  if (!transform || element.matches("[data-pick], :has([data-pick])")) return looks;
  const held = { pointerEvents: "none", transformBox: "fill-box", transformOrigin: "center" };
  const throughout = Object.entries(held).map(([name, value]) => [name, [value, value]]);
  return { ...looks, transform, ...Object.fromEntries(throughout) };
}
