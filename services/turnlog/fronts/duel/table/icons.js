/** The colour and the sign of each type. A pack may bring its own types, which get a monogram. */

import { html, svg } from "../../toolkit.js";

/** Each outline fills a square of 16. */
const LOOKS = new Map([
  ["Fire", { hue: 10, outline: "M8 0c1 4 6 6 6 10a6 6 0 0 1-12 0q0-3 2-5 0 3 2 3C5 5 6 2 8 0z" }],
  ["Poison", { hue: 290, outline: "M5 1h6v2h-1v3l5 8-1 1H2l-1-1 5-8V3H5z" }],
  [
    "Water",
    { hue: 212, outline: "M1 4q3-4 7-1t7-1v4q-3 4-7 1T1 8zm0 7q3-4 7-1t7-1v4q-3 4-7 1t-7 1z" },
  ],
  ["Storm", { hue: 175, outline: "M10 0 2 9h5l-1 7 8-10H9z" }],
  ["Earth", { hue: 95, outline: "M0 14 6 2l3.5 7L12 6l4 8z" }],
  ["Light", { hue: 48, outline: "m8 0 2 6 6 2-6 2-2 6-2-6-6-2 6-2z" }],
]);

/** @param {string} type */
function hueOf(type) {
  const scattered = () => [...type].reduce((hue, c) => (hue * 31 + c.charCodeAt(0)) % 360, 0);
  return LOOKS.get(type)?.hue ?? scattered();
}

/** The style that shades a card from its first type to its last. @param {string[]} types */
export function tint(types) {
  return { "--hue": hueOf(types[0]), "--last-hue": hueOf(types[types.length - 1]) };
}

/** @param {string} type */
export function sigil(type) {
  const outline = LOOKS.get(type)?.outline;
  return html(
    "span",
    { class: "sigil", role: "img", "aria-label": type, title: type, style: tint([type]) },
    outline
      ? svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: outline }))
      : [...type].slice(0, 2),
  );
}
