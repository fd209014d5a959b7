/** A searchable list of a game's cards or units. */

import { fill, html } from "../dom.js";
import { typed } from "./fields.js";

/** @param {Entry[]} entries @param {(entry: Entry) => Child} [control] What stands beside each. */
export function reference(entries, control) {
  const rows = entries.map((entry) => {
    const { name, cost, tags, text } = entry;
    const facts = [...tags, ...(cost === null ? [] : [`cost ${cost}`])].join(" · ");
    const about = html(
      "div",
      {},
      html("b", {}, name),
      " ",
      html("small", { class: "quiet" }, facts),
      html("p", {}, text),
    );
    const words = `${name} ${facts} ${text}`.toLowerCase();
    return { words, element: html("li", {}, about, control?.(entry)) };
  });
  const search = typed("Search", { type: "search", placeholder: "Any word" });
  const count = html("span", { class: "quiet", role: "status" });
  const sift = () => {
    const wanted = `${search.read() ?? ""}`.toLowerCase().split(/\s+/);
    for (const { words, element } of rows)
      element.hidden = !wanted.every((word) => words.includes(word));
    fill(count, `${rows.filter(({ element }) => !element.hidden).length} of ${rows.length}`);
  };
  sift();
  return [
    html("div", { class: "fields", oninput: sift }, search.element, count),
    html(
      "ul",
      { class: "reference", tabindex: 0, "aria-label": "Reference" },
      rows.map(({ element }) => element),
    ),
  ];
}
