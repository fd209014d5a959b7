/**
 * Writes on the pieces what the choice in hand would do to them. The words come from the game's
 * front. They are added to the drawing as it stands, since a new one could lose a click.
 */

import { html, svg } from "../dom.js";
import { nextKeys } from "./clicks.js";

/** @import { Option } from "./clicks.js" */
/** @typedef {Record<string, string>} Notes A few words for each key. */

export class Previews {
  /** @param {Source} source */
  constructor(source) {
    this.source = source;
    /** The notes that have come for this position, by place in `legal`. @type {Notes[]} */
    this.known = [];
    /** @type {{options: Option[], chosen: string[], pieces: Map<string, Element>}} */
    this.choice = { options: [], chosen: [], pieces: new Map() };
    this.pointed = "";
    /** @type {Element[]} */
    this.written = [];
  }

  /** @param {Option[]} options Those that the clicks allow, and that have previews.
   * @param {string[]} chosen @param {Map<string, Element>} pieces The new drawing's, by key. */
  async show(options, chosen, pieces) {
    const { known } = this;
    this.choice = { options, chosen, pieces };
    this.write();
    const places = options.map(({ place }) => place).filter((place) => !(place in known));
    const found = places.length > 0 && (await this.source.previews(places));
    if (!found) return;
    for (const [index, place] of places.entries()) known[place] = found[index];
    this.write();
  }

  /** @param {string} key */
  point(key) {
    if (key === this.pointed) return;
    this.pointed = key;
    this.write();
  }

  /** Each target has its own note. The one that is pointed at shows all that it would do. */
  write() {
    const { options, chosen, pieces } = this.choice;
    const agreed = (/** @type {Option[]} */ some) =>
      shared(some.map(({ place }) => this.known[place] ?? {}));
    const through = (/** @type {string} */ key) =>
      agreed(options.filter((option) => nextKeys(option, chosen).includes(key)));
    const targets = options.flatMap((option) => nextKeys(option, chosen));
    const own = Object.fromEntries([...new Set(targets)].map((key) => [key, through(key)[key]]));
    const notes = { ...own, ...agreed(options), ...through(this.pointed) };
    for (const each of this.written) each.remove();
    this.written = Object.entries(notes).flatMap(([key, words]) => {
      const piece = pieces.get(key);
      return piece && words ? [inscribe(piece, key, words)] : [];
    });
  }
}

/** The notes on which all of these agree. @param {Notes[]} all @returns {Notes} */
function shared([first = {}, ...others]) {
  const isShared = (/** @type {string[]} */ [key, words]) =>
    others.every((each) => each[key] === words);
  return Object.fromEntries(Object.entries(first).filter(isShared));
}

/** In a picture the note goes last, so that no neighbour covers it.
 * @param {Element} piece @param {string} key @param {string} words */
function inscribe(piece, key, words) {
  const attributes = { class: "foretold", "data-about": key };
  if (!(piece instanceof SVGGraphicsElement && piece.ownerSVGElement))
    return piece.appendChild(html("span", attributes, words));
  const { x, y, width, height } = piece.getBoundingClientRect();
  const toPicture = piece.ownerSVGElement.getScreenCTM()?.inverse();
  const at = new DOMPoint(x + width / 2, y + height / 2).matrixTransform(toPicture);
  return piece.ownerSVGElement.appendChild(svg("text", { ...attributes, x: at.x, y: at.y }, words));
}
