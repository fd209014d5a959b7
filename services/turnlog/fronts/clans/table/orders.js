/** What the present phase is played with: groups to move, or things to buy. */

import { counted, html, titled } from "../../toolkit.js";
import { icon } from "./icons.js";
import { buildingOffers, recruitOffers } from "./offers.js";
import { keys } from "./paths.js";
import { healthBar, site, token } from "./pieces.js";
import { aboutGroup, groupName, spot, tileFace } from "./words.js";

/** @import { GroupView, Table } from "./view.js" */

/** @param {Table} table */
export function orders(table) {
  const { view } = table;
  const { own, phase } = view;
  const groups = view.groups.filter((group) => group.seat === table.seat);
  const teams = groups.filter((group) => group.team);
  const squads = groups.filter((group) => !group.team);
  const playing = own && view.to_move === table.seat && table.waiting.length > 0;
  if (playing && phase === "buildings")
    return shelf("Build or upgrade", buildingOffers(table, own));
  if (playing && phase === "army") {
    const title = view.recruited ? "You have recruited this turn" : "Recruit one soldier";
    return [shelf(title, recruitOffers(table, own)), roster(table, "Your squads", squads)];
  }
  return [
    playing ? roster(table, "Your teams", teams) : roster(table, "Your groups", groups),
    shelf("On the map", legend(table)),
  ];
}

/** @param {string} title @param {Element} contents */
function shelf(title, contents) {
  return html("section", { class: "shelf" }, html("h3", {}, title), contents);
}

/** A list of groups to pick from. It is how a player reaches a group that lies under another.
 * @param {Table} table @param {string} title @param {GroupView[]} groups */
function roster(table, title, groups) {
  const entries = groups.map((group) => entry(table, group));
  return groups.length > 0 && shelf(title, html("div", { class: "groups" }, entries));
}

/** @param {Table} table @param {GroupView} group */
function entry({ view, pick, readable }, group) {
  const name = titled(groupName(group));
  const steps = group.steps > 0 && ` · ${counted(group.steps, "step")}`;
  const element = html(
    "div",
    { class: "group" },
    token(group),
    html(
      "span",
      {},
      html("strong", {}, name),
      html("small", {}, spot(group.cell), steps),
      healthBar(group.soldiers),
    ),
  );
  readable(element, aboutGroup(view, group));
  return pick(element, keys.group(group.id), `${name} at ${spot(group.cell)}`);
}

/** @param {Table} table */
function legend({ view, readable }) {
  const kinds = /** @type {const} */ (["fog", "deposit", "mine", "foundation", "fortress"]);
  const entries = kinds.map((kind) => {
    const { name, text } = tileFace(view, kind);
    const sample =
      kind === "fog"
        ? html("span", { class: "sample fog" }, icon(kind))
        : html("span", { class: "sample land" }, site({ kind, owner: null, level: 0 }));
    return readable(html("li", {}, sample, titled(name)), `${titled(name)}. ${text}`);
  });
  return html("ul", { class: "legend" }, entries);
}
