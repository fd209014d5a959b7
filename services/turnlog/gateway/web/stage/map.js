/** A table's map, which zooms and pans by mouse, touch and keyboard, and follows the action. */

import { html } from "../dom.js";
import { centreOn } from "./sight.js";

const STEP = 1.4;
/** A map zooms in until it is this many pixels wide. It zooms out until it is as wide as its box. */
const WIDEST = 2000;
/** How far, in pixels, a pressed mouse may move and still click. */
const SLIP = 8;
/** @type {Record<string, number | undefined>} */
const KEYS = { "+": STEP, "=": STEP, "-": 1 / STEP };

export class MapView {
  /** @param {HTMLElement} board */
  constructor(board) {
    /** @type {HTMLElement | null} */
    this.box = null;
    /** The map's width, in widths of its box. Until it is zoomed, that is the table's to choose. */
    this.zoom = 0;
    /** Selectors for where the action is, and for where the map last went to see it. */
    this.subject = "";
    this.followed = "";
    board.addEventListener("keydown", (event) => {
      const factor = KEYS[event.key];
      if (factor && !event.ctrlKey && !event.metaKey) this.zoomBy(factor);
    });
  }

  buttons() {
    /** @param {string} sign @param {string} name @param {number} factor */
    const button = (sign, name, factor) => {
      const title = `${name}: press ${sign}, pinch, or hold Ctrl and turn the wheel`;
      return html(
        "button",
        { "aria-label": name, title, onclick: () => this.zoomBy(factor) },
        sign,
      );
    };
    return html(
      "div",
      { class: "zoom" },
      button("−", "Zoom out", 1 / STEP),
      button("+", "Zoom in", STEP),
    );
  }

  /** Takes over the box of a new drawing. @param {HTMLElement} box @param {string} [subject] */
  adopt(box, subject = "") {
    [this.box, this.subject] = [box, subject];
    box.dataset.scroll = "map";
    this.resize();
    // A touchpad's pinch arrives as a wheel with Ctrl. A plain wheel is left to scroll.
    box.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const factor = Math.min(STEP, Math.exp(Math.abs(event.deltaY) / 100));
      this.zoomBy(factor ** -Math.sign(event.deltaY), [event.clientX, event.clientY]);
    });
    panByMouse(box);
    watchPinches(box, (factor, about) => this.zoomBy(factor, about));
    return box;
  }

  /** Goes to each new subject, and otherwise leaves the map where the viewer put it. */
  follow() {
    const { box, subject } = this;
    if (!box?.isConnected || !subject || subject === this.followed) return;
    this.followed = subject;
    const piece = box.querySelector(subject);
    if (piece) centreOn(box, piece);
  }

  resize() {
    const map = /** @type {HTMLElement} */ (this.box?.firstElementChild);
    if (this.zoom) Object.assign(map.style, { minWidth: 0, width: `${100 * this.zoom}%` });
  }

  /** @param {number} factor @param {number[]} [about] The point that stays put: by default the middle. */
  zoomBy(factor, about) {
    const { box } = this;
    const map = box?.firstElementChild;
    if (!box || !map) return;
    const [frame, before] = [box.getBoundingClientRect(), map.getBoundingClientRect()];
    const [x, y] = about ?? [frame.x + frame.width / 2, frame.y + frame.height / 2];
    this.zoom = Math.max(1, Math.min(before.width * factor, WIDEST) / box.clientWidth);
    this.resize();
    const after = map.getBoundingClientRect();
    const grown = after.width / before.width;
    box.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
  }
}

/** Dragging pans the map, and the click that ends a drag is no move. @param {HTMLElement} box */
function panByMouse(box) {
  /** @type {{x: number, y: number, left: number, top: number} | null} */
  let grip = null;
  let hasDragged = false;
  box.addEventListener("pointerdown", ({ pointerType, x, y, target }) => {
    const isOnMap = pointerType === "mouse" && target !== box; // The box's own part is its scrollbars.
    grip = isOnMap ? { x, y, left: box.scrollLeft, top: box.scrollTop } : null;
    hasDragged = false;
  });
  box.addEventListener("pointermove", ({ buttons, x, y }) => {
    if (buttons !== 1) grip = null;
    if (!grip) return;
    hasDragged ||= Math.hypot(x - grip.x, y - grip.y) > SLIP;
    if (hasDragged) box.scrollTo(grip.left + grip.x - x, grip.top + grip.y - y);
  });
  box.addEventListener(
    "click",
    (event) => hasDragged && event.detail && event.stopPropagation(),
    true,
  );
}

/** One finger pans, as in any box that scrolls. The browser makes no click of a pan or a pinch.
 * @param {HTMLElement} box @param {(factor: number, about: number[]) => void} zoomBy */
function watchPinches(box, zoomBy) {
  let spread = 0;
  /** @param {TouchEvent} event */
  const pinch = (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    const [{ clientX: x, clientY: y }, { clientX: otherX, clientY: otherY }] = event.touches;
    const now = Math.hypot(x - otherX, y - otherY);
    if (event.type === "touchmove" && spread)
      zoomBy(now / spread, [(x + otherX) / 2, (y + otherY) / 2]);
    spread = now;
  };
  box.addEventListener("touchstart", pinch, { passive: false });
  box.addEventListener("touchmove", pinch, { passive: false });
}
