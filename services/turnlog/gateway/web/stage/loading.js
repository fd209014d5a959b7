/** Fetches a game's table and its style sheet. */

import { html } from "../dom.js";
import * as plainTable from "../plain-table.js";

/** Stands in for a table that did not load. A browser may remember a failed import until a reload.
 * @type {TableModule} */
const STAND_IN = {
  ...plainTable,
  render: (table) =>
    html(
      "div",
      {},
      html("p", {}, "This game's table could not be loaded, so here is a plain one."),
      html("button", { class: "primary", onclick: () => location.reload() }, "Load it again"),
      plainTable.render(table),
    ),
};

/** @type {Map<string, Promise<TableModule>>} */
const modules = new Map();

/** The game's own table, or else the plain one. Its style sheet replaces any other table's.
 * @param {string} game */
export function tableFor(game) {
  for (const link of document.querySelectorAll("link[data-table]"))
    link.setAttribute("media", link.getAttribute("data-table") === game ? "all" : "not all");
  const module = modules.get(game) ?? load(game);
  modules.set(game, module);
  return module;
}

/** @param {string} game @returns {Promise<TableModule>} */
async function load(game) {
  const file = new URL(`../tables/${encodeURIComponent(game)}/table`, import.meta.url);
  const [script, sheet] = [`${file}.js`, `${file}.css`];
  const link = html("link", { rel: "stylesheet", href: sheet, "data-table": game });
  const styled = new Promise((onload, onerror) =>
    document.head.append(Object.assign(link, { onload, onerror })),
  );
  try {
    const [module] = await Promise.all([optional(script, import(script)), optional(sheet, styled)]);
    return module ?? plainTable;
  } catch (error) {
    console.error(error);
    link.remove();
    modules.delete(game);
    return STAND_IN;
  }
}

/** Waits for a file that a game need not have. Only a 404 says that it has none.
 * @param {string} url @param {Promise<any>} loading */
function optional(url, loading) {
  return loading.catch(async (error) => {
    if ((await fetch(url)).status !== 404) throw error;
  });
}
