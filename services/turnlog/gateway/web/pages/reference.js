/** A game's cards or units, face up, with a search and filters. */

import { fill, html } from "../dom.js";
import { titled } from "../text.js";
import { choice, typed } from "./fields.js";

/** The golden angle, which keeps any number of colours apart. */
const HUE_STEP = 137.5;

/** @param {Entry[]} entries @param {TableModule} module It draws those that have a face.
 * @param {(entry: Entry) => Child} [control] What stands under each.
 * @param {ReturnType<typeof filter>[]} moreFilters */
export function reference(entries, { portrait }, control, moreFilters = []) {
  const looks = distinct(entries.map(lookOf));
  const cards = entries.map((entry) => {
    const face =
      entry.face && portrait
        ? html("div", { class: "board" }, portrait(entry.face))
        : plainFace(entry, looks.indexOf(lookOf(entry)) * HUE_STEP);
    const element = html("li", { "data-name": entry.name }, face, control?.(entry));
    const words = `${entry.name} ${entry.tags.join(" ")} ${entry.text}`.toLowerCase();
    return { entry, element, words };
  });
  const search = typed("Search", { type: "search", placeholder: "Any word" });
  const measures = distinct(entries.flatMap(({ cost, measure }) => (cost === null ? [] : measure)));
  const filters = [
    filter("Group", entries, ({ tags }) => tags.slice(0, 1)),
    filter("Trait", entries, ({ tags }) => tags.slice(1)),
    filter(titled(measures.join(" or ")), entries, ({ cost }) => (cost === null ? [] : [cost])),
    ...moreFilters,
  ];
  const count = html("span", { class: "quiet", role: "status" });
  const sift = () => {
    const wanted = `${search.read() ?? ""}`.toLowerCase().split(/\s+/);
    for (const { entry, element, words } of cards)
      element.hidden = !(
        wanted.every((word) => words.includes(word)) && filters.every(({ passes }) => passes(entry))
      );
    fill(count, `${cards.filter(({ element }) => !element.hidden).length} of ${cards.length}`);
  };
  sift();
  const controls = [search, ...filters].map(({ element }) => element);
  const elements = [
    html("div", { class: "fields filters", oninput: sift }, controls, count),
    html(
      "ul",
      { class: "reference", tabindex: 0, "aria-label": "Reference" },
      cards.map(({ element }) => element),
    ),
  ];
  return { elements, sift };
}

/** @template T @param {T[]} values */
function distinct(values) {
  return [...new Set(values)];
}

/** Cards with the same first two tags have the same colour. @param {Entry} entry */
function lookOf({ tags }) {
  return tags.slice(0, 2).join();
}

/** @param {Entry} entry @param {number} hue */
function plainFace({ name, cost, measure, tags, text }, hue) {
  const price =
    cost !== null && html("span", { class: "price" }, html("strong", {}, cost), " ", measure);
  return html(
    "div",
    { class: "plain-face", style: { "--hue": hue } },
    html("header", {}, html("b", {}, name), price),
    html("small", {}, tags.join(" · ")),
    html("p", {}, text),
  );
}

/** A choice among the values that the entries have. It is hidden if there is nothing to choose.
 * @param {string} label @param {Entry[]} entries @param {(entry: Entry) => (string | number)[]} of */
function filter(label, entries, of) {
  const values = distinct(entries.flatMap(of));
  values.sort((one, other) => `${one}`.localeCompare(`${other}`, "en", { numeric: true }));
  const choices = values.map((value) => [titled(`${value}`), value]);
  const { element, read } = choice(label, [["All", null], ...choices]);
  element.hidden = values.length < 2;
  const passes = (/** @type {Entry} */ entry) => read() === null || of(entry).includes(read());
  return { element, passes };
}
