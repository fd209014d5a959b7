/** The buildings and soldiers on offer, at the viewer's own prices. */

import { html, titled } from "../../toolkit.js";
import { icon } from "./icons.js";
import { keys } from "./paths.js";
import { price } from "./pieces.js";
import { aboutSoldier } from "./words.js";

/** @import { Building, OwnView, Table } from "./view.js" */

/**
 * @typedef {object} Offer
 * @property {string} key
 * @property {import("./icons.js").IconName} picture
 * @property {string} name
 * @property {number | undefined} cost Unknown for an upgrade until its building is chosen.
 * @property {string} text
 */

/** @param {Table} table @param {OwnView} own */
export function buildingOffers(table, own) {
  const { view } = table;
  const buildings = view.catalogue.buildings.map(({ kind, name, text }) => ({
    key: keys.build(kind),
    picture: kind,
    name,
    cost: own.build_costs[kind],
    text: `${text}\nIt needs a foundation of yours. Its upgrade costs ${own.upgrade_costs[kind]} gold.`,
  }));
  const chosen = view.board.find(
    (tile) => tile.level && table.chosen.includes(keys.cell(tile.cell)),
  );
  /** @type {Offer} */
  const upgrade = {
    key: keys.upgrade,
    picture: "upgrade",
    name: "Upgrade",
    cost: chosen && own.upgrade_costs[/** @type {Building} */ (chosen.kind)],
    text: "Each building can be upgraded once. Those that you can afford show their price.",
  };
  return cards(table, "buildings", [...buildings, upgrade]);
}

/** @param {Table} table @param {OwnView} own */
export function recruitOffers(table, own) {
  const { view } = table;
  const needs =
    "It needs a place in a Barracks, a seat in an Inn, and any building that unlocks it.";
  const recruits = view.catalogue.soldiers
    .filter(({ kind }) => kind in own.recruit_costs)
    .map((face) => ({
      key: keys.recruit(face.kind),
      picture: face.kind,
      name: titled(face.kind),
      cost: own.recruit_costs[face.kind],
      text: `${aboutSoldier(face)}\n${needs}`,
    }));
  return cards(table, "recruits", recruits);
}

/** @param {Table} table @param {string} kind @param {Offer[]} offers */
function cards({ pick, readable }, kind, offers) {
  /** @param {Offer} offer */
  const card = ({ key, picture, name, cost, text }) => {
    const priced = cost !== undefined;
    const label = priced ? `${name}, ${cost} gold` : name;
    const element = html(
      "div",
      { class: "offer" },
      icon(picture),
      priced && price(cost),
      html("span", { class: "title" }, name),
    );
    return pick(readable(element, `${label}. ${text}`), key, label);
  };
  return html("div", { class: ["offers", kind] }, offers.map(card));
}
