/** Building elements. Strings always become text, never markup. */

const MARKS = ["●", "▲", "■", "◆"];

/**
 * Gives an element its attributes and children. False and null ones are left out, `on…` adds a
 * listener, and `style` takes an object because the content security policy forbids style text.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Record<string, any>} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") {
      for (const [key, each] of Object.entries(value)) element.style.setProperty(key, `${each}`);
    } else if (Array.isArray(value)) element.setAttribute(name, value.filter(Boolean).join(" "));
    else element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child === null || child === undefined || child === false) return [];
  return [child instanceof Node ? child : `${child}`];
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, any>} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, any>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** A decorative SVG, which is hidden from screen readers.
 * @param {string | (string | false)[]} classes @param {string} viewBox @param {Child[]} shapes */
export function picture(classes, viewBox, ...shapes) {
  return svg("svg", { class: classes, viewBox, "aria-hidden": "true" }, shapes);
}

/** A seat's symbol, so that seats are never told apart by colour alone. @param {number} seat */
export function mark(seat) {
  return MARKS[seat % MARKS.length];
}

/**
 * A player's name. A guest's has a tag, which is an element of its own, so that no name can look
 * like it. The tag comes first, so that it stays in sight when a long name is cut short.
 * @param {string} name @param {boolean} isGuest
 */
export function nameplate(name, isGuest) {
  return [isGuest && [html("span", { class: "guest-tag" }, "guest"), " "], html("bdi", {}, name)];
}

/** Which seats are guests', for each list of names. @type {WeakMap<string[], boolean[]>} */
const guestSeats = new WeakMap();

/** Tells `badge` which of these names are guests'. A name's own words are never the evidence.
 * @param {string[]} names A guest's has " (guest)" after it. @param {boolean[]} guests */
export function withGuests(names, guests) {
  guestSeats.set(names, guests);
  return names;
}

/** A seat's name without the words that mark a guest, and whether it is a guest's.
 * @param {number} seat @param {string[]} names @returns {[string, boolean]} */
export function sitter(seat, names) {
  const isGuest = guestSeats.get(names)?.[seat] ?? false;
  return [isGuest ? names[seat].replace(/^(.*) \(guest\)/s, "$1") : names[seat], isGuest];
}

/** A seat's mark and name, in its colour. @param {number} seat @param {string[]} names */
export function badge(seat, names) {
  const plate = nameplate(...sitter(seat, names));
  return html("span", { class: `badge seat-${seat}` }, `${mark(seat)} `, plate);
}

/**
 * Runs `action` once the drawing that holds this element is in the page. Until then the element
 * has no size, so it cannot be measured or scrolled.
 * @param {Element} element @param {() => void} action
 */
export function onceShown(element, action) {
  queueMicrotask(() => element.isConnected && action());
}
