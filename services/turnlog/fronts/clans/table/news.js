/** What just happened, read from the events. */

import { html, lately } from "../../toolkit.js";
import { clanBadge, spot } from "./words.js";

/** @import { Fighter, Table } from "./view.js" */

/** @type {Record<string, string>} */
const RESULTS = {
  attacker_won: "won",
  defender_won: "held",
  retreated: "retreat",
  undecided: "held",
};

/** @type {Record<string, (event: Json) => string>} */
const CAPTIONS = {
  TileRevealed: ({ find }) => (find === "event" ? "event" : "found"),
  GoldTaken: ({ gold }) => `+${gold}`,
  MineFounded: () => "mine",
  FoundationClaimed: () => "claimed",
  BuildingRaised: () => "built",
  BuildingUpgraded: () => "level 2",
  SquadFormed: () => "formed",
  TileSeized: ({ was }) => (was === "mine" || was === "foundation" ? "taken" : "razed"),
  BattleResolved: ({ result }) => RESULTS[result],
};

/** For each tile, which seat has just crossed it, and a word for what has just happened there.
 * @param {Json[]} events */
export function mapNews(events) {
  /** @type {Map<string, number>} */
  const trails = new Map();
  /** @type {Map<string, string>} */
  const captions = new Map();
  for (const event of lately(events, "TurnBegan")) {
    if (event.type === "GroupMoved") {
      for (const cell of event.path) trails.set(spot(cell), event.seat);
    } else if (event.type in CAPTIONS && event.find !== "empty") {
      captions.set(spot(event.cell), CAPTIONS[event.type](event));
    }
  }
  return { trails, captions };
}

/** In the present battle: the HP just gained or lost, by soldier, and who has just fallen.
 * @param {Json[]} events */
export function battleNews(events) {
  /** @type {Map<number, number[]>} */
  const changes = new Map();
  /** @type {Fighter[]} */
  const fallen = [];
  const began = events.findLastIndex((event) => event.type === "BattleBegan");
  for (const event of lately(events.slice(began + 1), "RoundBegan")) {
    if (event.type === "SoldierFell") fallen.push(event.soldier);
    else if (["SoldierStruck", "SoldierSplashed", "SoldierHealed"].includes(event.type)) {
      const change = event.type === "SoldierHealed" ? event.hp : -event.damage;
      changes.set(event.target.id, [...(changes.get(event.target.id) ?? []), change]);
    }
  }
  return { changes, fallen };
}

/** The event that a team has just found in the fog. @param {Table} table */
export function omen({ events, view }) {
  const drawn = lately(events, "TurnBegan").findLast((event) => event.type === "EventDrawn");
  if (!drawn) return null;
  const title = [clanBadge(view, drawn.seat), " finds ", html("strong", {}, drawn.name)];
  return html("p", { class: "omen" }, title, ". ", drawn.text);
}
