/** The playing pieces, which look the same on the map and beside it. */

import { html, mark } from "../../toolkit.js";
import { icon } from "./icons.js";

/** @import { GroupView, SoldierView, TileView } from "./view.js" */

/** What is on a revealed tile, and whose it is. @param {Omit<TileView, "cell">} tile */
export function site({ kind, owner, level }) {
  return html(
    "span",
    { class: ["site", level ? "building" : kind, owner !== null && `seat-${owner}`] },
    icon(kind),
    owner !== null && html("span", { class: "owner" }, mark(owner)),
    level > 1 && html("span", { class: "upgraded" }, "★"),
  );
}

/** A team is a disc with a pick, and a squad a shield with its head count. @param {GroupView} group */
export function token(group) {
  return html(
    "span",
    { class: ["token", group.team ? "team" : "squad", `seat-${group.seat}`] },
    html("span", { class: "owner" }, mark(group.seat)),
    group.team ? icon("miner") : html("b", {}, group.soldiers.length),
  );
}

/** The share of their HP that these soldiers have left. @param {SoldierView[]} soldiers */
export function healthBar(soldiers) {
  const total = (/** @type {"hp" | "max_hp"} */ field) =>
    soldiers.reduce((sum, soldier) => sum + soldier[field], 0);
  const share = total("hp") / total("max_hp");
  return html("span", { class: ["bar", share <= 0.5 && "low"], style: { "--share": share } });
}

/** @param {number | string} gold */
export function price(gold) {
  return html("span", { class: "price" }, icon("gold"), gold);
}
