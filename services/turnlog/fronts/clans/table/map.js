/** The map: fog, what has been found in it, and the groups that stand there. */

import { html } from "../../toolkit.js";
import { icon } from "./icons.js";
import { mapNews } from "./news.js";
import { keys, keysInHand } from "./paths.js";
import { healthBar, price, site, token } from "./pieces.js";
import { lines, subject } from "./viewpoint.js";
import { aboutGroup, groupName, spot, tileFace, tileTitle } from "./words.js";

/** @import { Building, Cell, GroupView, Table, TileView } from "./view.js" */

/** @param {Table} table */
export function map(table) {
  const numbers = lines(table.view);
  const drawing = new MapDrawing(table);
  const ruler = (/** @type {string} */ edge, /** @type {Child} */ number) =>
    html("span", { class: ["ruler", edge], "aria-hidden": "true" }, number);
  const grid = html(
    "div",
    { class: "grid", style: { "--size": numbers.length } },
    [null, ...numbers].map((column) => ruler("top", column)),
    numbers.map((row) => [
      ruler("left", row),
      numbers.map((column) => drawing.tile([row, column])),
    ]),
  );
  const box = html("div", { class: "map", role: "group", "aria-label": "The map" }, grid);
  return table.map(box, subject(table));
}

class MapDrawing {
  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.view = table.view;
    this.revealed = new Map(this.view.board.map((tile) => [spot(tile.cell), tile]));
    this.news = mapNews(table.events);
    this.inHand = keysInHand(table);
    this.movable = new Set(ofType(table.legal, "MoveGroup").map(({ group }) => group));
    this.upgradable = new Set(ofType(table.candidates, "Upgrade").map(({ cell }) => spot(cell)));
  }

  /** @param {Cell} cell */
  tile(cell) {
    const { view, table } = this;
    const at = spot(cell);
    const tile = this.revealed.get(at);
    const groups = this.groupsAt(at);
    const trail = this.news.trails.get(at);
    const caption = this.news.captions.get(at);
    const contested = view.battle !== null && spot(view.battle.cell) === at;
    const element = html(
      "div",
      {
        class: [
          "tile",
          tile ? "land" : "fog",
          (cell[0] + cell[1]) % 2 === 1 && "odd",
          groups.some((group) => group.seat !== table.seat) && "hostile",
          contested && "contested",
        ],
        "data-cell": at,
        "data-kind": tile?.kind,
      },
      tile && tile.kind !== "empty"
        ? table.piece(site(tile), {
            id: `site ${at} ${tile.kind}`,
            state: `${tile.owner} ${tile.level}`,
          })
        : scenery(cell, tile),
      trail !== undefined && html("span", { class: `trail seat-${trail}` }),
      groups.length > 0 && stack(table, groups),
      contested && html("span", { class: "clash" }, icon("battle")),
      caption && html("span", { class: "caption" }, caption),
      tile && this.upgradePrice(tile),
    );
    const title = tileTitle(view, cell, tile);
    const rules = `${title}. ${tileFace(view, tile?.kind ?? "fog").text}`;
    table.explain(element, [...groups.map((group) => aboutGroup(view, group)), rules].join("\n"));
    const label = [title, ...groups.map(groupName)].join(", ");
    return table.pick(element, this.key(cell, groups[0]), label);
  }

  /** The groups on a tile, top first: the chosen group, or else one that can move, or a squad.
   * @param {string} at */
  groupsAt(at) {
    /** @param {GroupView} group */
    const rank = ({ id, team }) =>
      [this.inHand.has(keys.group(id)), this.movable.has(id), !team, true].indexOf(true);
    const groups = this.view.groups.filter((group) => spot(group.cell) === at);
    return groups.sort((one, other) => rank(one) - rank(other));
  }

  /**
   * The key that a click on this tile gives. That is its top group's if the group can move, unless
   * the command under way needs the tile itself.
   * @param {Cell} cell @param {GroupView | undefined} top
   */
  key(cell, top) {
    const moves = top && this.movable.has(top.id) && !this.inHand.has(keys.cell(cell));
    return moves ? keys.group(top.id) : keys.cell(cell);
  }

  /** @param {TileView} tile */
  upgradePrice({ cell, kind }) {
    const { own } = this.view;
    const offered = own && this.upgradable.has(spot(cell));
    return offered && price(own.upgrade_costs[/** @type {Building} */ (kind)] ?? 0);
  }
}

/** @param {Table} table @param {GroupView[]} groups */
function stack(table, groups) {
  const [top] = groups;
  const wounded = top.soldiers.some((soldier) => soldier.hp < soldier.max_hp);
  const element = html(
    "span",
    { class: "stack", "data-groups": groups.map((group) => group.id) },
    token(top),
    wounded && healthBar(top.soldiers),
    groups.length > 1 && html("span", { class: "more" }, `+${groups.length - 1}`),
  );
  for (const { id, cell } of groups) table.piece(element, { id: keys.group(id), at: spot(cell) });
  return element;
}

/** Wisps and tufts, scattered by position so that they stay put.
 * @param {Cell} cell @param {TileView | undefined} tile */
function scenery([row, column], tile) {
  const scattered = (row * row * 3 + column * column + row * column) % 7 < 2;
  return scattered && icon(tile ? "empty" : "fog");
}

/** @param {Json[]} commands @param {string} type */
function ofType(commands, type) {
  return commands.filter((command) => command.type === type);
}
