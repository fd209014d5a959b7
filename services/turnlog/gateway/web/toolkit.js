/**
 * The one module of the app that a game's table may import, as "../../toolkit.js". Tables in other
 * packages depend on these names, so they are public: docs/adding-a-game.md lists them.
 */

export { badge, fill, html, mark, onceShown, picture, svg } from "./dom.js";
export { inAnyOrder, lately, roundTheTable } from "./position.js";
export { counted, lines, tally, titled } from "./text.js";
