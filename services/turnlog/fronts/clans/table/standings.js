/** Each clan's points, purse and army, with the viewer's own last. */

import { counted, html, roundTheTable } from "../../toolkit.js";
import { icon } from "./icons.js";
import { clanBadge } from "./words.js";

/** @import { OwnView, Table, View } from "./view.js" */

/** @param {Table} table */
export function standings(table) {
  const seats = roundTheTable(table.view.clans.length, table.seat);
  const plaques = seats.map((seat) => plaque(table, seat));
  return html("div", { class: "standings" }, plaques);
}

/** @param {Table} table @param {number} seat */
function plaque(table, seat) {
  const { view } = table;
  const { faction } = view.clans[seat];
  const out = view.out.includes(seat);
  const active = table.waiting.includes(seat);
  const own = seat === table.seat ? view.own : null;
  const title = html(
    "p",
    { class: "name" },
    clanBadge(view, seat),
    " ",
    html("small", {}, faction),
  );
  const about = `${table.names[seat]}. Rivals are not told what its faction does.`;
  const score = html("span", { class: "score" }, html("b", {}, view.scores[seat]), "points");
  return html(
    "section",
    { class: ["plaque", `seat-${seat}`, own && "own", out && "out", active && "active"] },
    table.readable(title, about),
    table.readable(score, aboutPoints(view)),
    html("p", { class: "figures" }, out ? "Out of the match" : figures(table, seat, own)),
    own && !out && traits(own),
  );
}

/** @param {Table} table @param {number} seat @param {OwnView | null} own */
function figures({ view, labelled }, seat, own) {
  const { gold, mines, soldiers, inn_seats } = view.clans[seat];
  /** @param {import("./icons.js").IconName} picture @param {Child} value @param {string} text */
  const figure = (picture, value, text) =>
    labelled(html("span", { "data-figure": picture }, icon(picture), value), text);
  const purse = [gold, own && html("small", {}, ` +${own.income}`)];
  const army = `${counted(soldiers, "soldier")}, and ${counted(inn_seats, "seat")} in Inns.`;
  return [
    figure("gold", purse, `${gold} gold${own ? `, and ${own.income} more each turn` : ""}.`),
    figure("mine", mines, `${counted(mines, "mine")}.`),
    figure("warrior", `${soldiers}/${inn_seats}`, army),
  ];
}

/** @param {OwnView} own */
function traits({ advantages, drawbacks }) {
  return html(
    "ul",
    { class: "traits" },
    advantages.map((text) => html("li", { class: "advantage" }, text)),
    drawbacks.map((text) => html("li", { class: "drawback" }, text)),
  );
}

/** @param {View} view */
function aboutPoints({ catalogue: { points } }) {
  return (
    `Points decide if the turns run out: ${points.mine} for a mine, ` +
    `${points.building_level} for each level of a building, ${points.soldier} for a soldier ` +
    `and 1 for every full ${points.gold_per_point} gold.`
  );
}
