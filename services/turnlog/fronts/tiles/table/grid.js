/** The board: its cells, the cards on them, the walls between them and a Magnet's pull. */

import { html, picture, svg } from "../../toolkit.js";
import { playedCard, printedCard } from "./card.js";
import { emblem } from "./icons.js";
import { captions } from "./news.js";
import { keys } from "./paths.js";
import { aboutTile, cellName, columnName } from "./words.js";

/** @import { Cell, Table, TileView, View } from "./view.js" */

/** @param {Table} table */
export function grid(table) {
  const { view } = table;
  const [rows, columns] = [upTo(view.rows), upTo(view.columns)];
  const news = captions(table);
  return html(
    "div",
    {
      class: "felt",
      style: { "--columns": view.columns },
      role: "group",
      "aria-label": "The board",
    },
    columns.map((column) => heading(columnName(column), [-1, column])),
    rows.map((row) => heading(row + 1, [row, -1])),
    rows.map((row) => columns.map((column) => square(table, [row, column], news))),
    view.walls.map(([one, other]) => wall(table, one, other)),
  );
}

/** @param {number} count */
function upTo(count) {
  return [...Array(count).keys()];
}

/** CSS counts from 1, and the headings take the first row and column. @param {Cell} cell */
function at([row, column]) {
  return { "grid-area": `${row + 2} / ${column + 2}` };
}

/** @param {string | number} text @param {Cell} cell */
function heading(text, cell) {
  return html("span", { class: "heading", style: at(cell), "aria-hidden": "true" }, text);
}

/** @param {Table} table @param {Cell} cell @param {Map<string, string>} news */
function square(table, cell, news) {
  const key = keys.cell(cell);
  const tile = table.view.board.find((each) => keys.cell(each.cell) === key);
  const { looks, content, text } = tile ? filled(table, tile) : free(table.view, cell);
  const caption = news.get(key);
  const element = html(
    "div",
    { class: ["cell", looks], style: at(cell), "data-cell": cellName(cell), "data-news": caption },
    content,
    preview(table, key),
    caption && html("span", { class: "caption" }, caption),
  );
  return table.pick(table.labelled(element, text), key, text);
}

/** @typedef {{ looks: string | false, content: Child, text: string }} Contents */

/** @param {Table} table @param {TileView} tile @returns {Contents} */
function filled({ view, names, piece }, tile) {
  const { card, cell, owner, face_down } = tile;
  const id = card ? keys.card(card.id) : keys.cell(cell);
  const drawn = { id, at: cellName(cell), face: `${owner} ${face_down}` };
  const magnet = pulling(view);
  return {
    looks: magnet !== null && keys.cell(magnet) === keys.cell(tile.cell) && "pulling",
    content: piece(playedCard(tile), drawn),
    text: aboutTile(tile, names),
  };
}

/** @param {View} view @param {Cell} cell @returns {Contents} */
function free(view, cell) {
  const [magnet, name] = [pulling(view), cellName(cell)];
  const label = html("span", { class: "label" }, name);
  if (!magnet || !view.pull.map(keys.cell).includes(keys.cell(cell)))
    return { looks: false, content: label, text: `${name} is free.` };
  return {
    looks: "pulled",
    content: [field(cell, magnet), label],
    text: `${name} is free. The Magnet on ${cellName(magnet)} pulls this turn's card to a cell marked like this.`,
  };
}

/** The Magnet's cell, while it has somewhere to pull to. @param {View} view */
function pulling(view) {
  return view.pull.length && !view.over ? view.magnet : null;
}

/**
 * Ripples that spread from the Magnet's side of the cell.
 * @param {Cell} cell @param {Cell} magnet
 */
function field([row, column], [magnetRow, magnetColumn]) {
  const degrees = (Math.atan2(magnetColumn - column, row - magnetRow) * 180) / Math.PI;
  return picture(
    "field",
    "-50 -50 100 100",
    svg(
      "g",
      { transform: `rotate(${degrees})` },
      svg("path", {
        class: "ripples",
        d: "M-12-45Q0-36 12-45M-22-41Q0-24 22-41M-32-37Q0-12 32-37",
      }),
      svg("g", { transform: "translate(0 29) scale(.8)" }, emblem("Magnet")),
    ),
  );
}

/**
 * The chosen card, to be shown on a cell that it may go to.
 * @param {Table} table @param {string} key
 */
function preview({ view, seat, chosen, candidates }, key) {
  const card = view.hand.find(({ id }) => keys.card(id) === chosen[0]);
  if (!card || seat === null || !candidates.some(({ cell }) => keys.cell(cell) === key))
    return null;
  return html("div", { class: "preview" }, printedCard(card, seat));
}

/**
 * The wall between two cells. It is positioned from `one`, which is the upper or the left cell.
 * @param {Table} table @param {Cell} one @param {Cell} other
 */
function wall(table, one, other) {
  const [from, to] = [cellName(one), cellName(other)];
  const element = html("div", {
    class: ["wall", one[0] === other[0] ? "upright" : "level"],
    style: at(one),
    "data-between": `${from} ${to}`,
  });
  const text = `A wall between ${from} and ${to}. Nothing is compared across it, unless a Mace attacks.`;
  return table.labelled(element, text);
}
