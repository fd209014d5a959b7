/** What things are called, as in the page's sentences and buttons, and what they do. */

import { badge, counted, titled } from "../../toolkit.js";

/** @import { Cell, GroupView, Kind, SoldierView, SoldierFace, TileView, View } from "./view.js" */

/** @type {Record<string, string>} */
const TERRAIN = {
  fog: "Only a miner team can step in, which reveals the tile to all.",
  empty: "Any group can cross it.",
  deposit: "A team here can take the gold, or give itself up to found a mine.",
  foundation: "Its owner can build here. End your turn with a squad on a rival's to take it.",
  mine: "Pays its owner every turn. End your turn with a squad on a rival's to take it.",
  fortress: "Heals its clan's groups. The clan is out if a rival squad ends its turn here.",
};

/** @param {Cell} cell */
export function spot([row, column]) {
  return `${row},${column}`;
}

/** @param {View} view @param {number} seat */
export function clanBadge(view, seat) {
  const names = view.clans.map((clan) => clan.name);
  return badge(seat, names);
}

/** @param {GroupView} group */
export function groupName(group) {
  return `${group.team ? "team" : "squad"} ${group.id}`;
}

/** @param {Pick<SoldierView, "kind" | "id">} soldier */
export function soldierName(soldier) {
  return `${soldier.kind} ${soldier.id}`;
}

/** @param {SoldierView} soldier */
export function health(soldier) {
  return `${soldier.hp}/${soldier.max_hp}`;
}

/** The name and rules of a kind of tile. @param {View} view @param {TileView["kind"] | "fog"} kind */
export function tileFace(view, kind) {
  const building = view.catalogue.buildings.find((face) => face.kind === kind);
  return building ?? { name: kind === "empty" ? "open ground" : kind, text: TERRAIN[kind] };
}

/** @param {View} view @param {Kind} kind */
export function soldierFace(view, kind) {
  return /** @type {SoldierFace} */ (view.catalogue.soldiers.find((face) => face.kind === kind));
}

/** @param {View} view @param {Cell} cell @param {TileView | undefined} tile */
export function tileTitle(view, cell, tile) {
  const owner = tile && tile.owner !== null ? `${view.clans[tile.owner].name}'s ` : "";
  const upgraded = tile && tile.level > 1 ? "upgraded " : "";
  const { name } = tileFace(view, tile?.kind ?? "fog");
  return `${owner ? owner + upgraded + name : titled(name)} at ${spot(cell)}`;
}

/** @param {View} view @param {GroupView} group */
export function aboutGroup(view, group) {
  const soldiers = group.soldiers.map((each) => `${soldierName(each)} (${health(each)} HP)`);
  return [
    `${view.clans[group.seat].name}'s ${groupName(group)}: ${soldiers.join(", ")}.`,
    group.steps > 0 && `${counted(group.steps, "step")} left.`,
    group.took_gold && "It has taken gold, so it cannot found a mine.",
    group.barracks && `Its Barracks at ${spot(group.barracks)} has ${group.places} places.`,
    !group.team && !group.barracks && "It has no Barracks to reinforce it.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {SoldierFace} face */
export function aboutSoldier({ text, hp, damage, initiative }) {
  const numbers = `${hp} HP, ${damage.join("–")} damage, initiative ${initiative}`;
  return `${text}\nBefore factions and buildings: ${numbers}.`;
}
