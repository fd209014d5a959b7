/** A battle: the two groups face to face, with the order of action between them. */

import { html, mark, titled } from "../../toolkit.js";
import { icon } from "./icons.js";
import { battleNews } from "./news.js";
import { keys } from "./paths.js";
import { healthBar } from "./pieces.js";
import { lines } from "./viewpoint.js";
import {
  aboutSoldier,
  clanBadge,
  groupName,
  health,
  soldierFace,
  soldierName,
  spot,
} from "./words.js";

/** @import { BattleView, Fighter, GroupView, SoldierView, Table } from "./view.js" */

/** The battle panel, which covers the half of the map that the fight is not in.
 * @param {Table} table */
export function battle(table) {
  const { view } = table;
  const fight = view.battle;
  if (!fight) return null;
  const [attacker, defender] = [fight.attacker, fight.defender].map(
    (id) => /** @type {GroupView} */ (view.groups.find((group) => group.id === id)),
  );
  const [near, far] = defender.seat === table.seat ? [defender, attacker] : [attacker, defender];
  const fightIsFar = lines(view).indexOf(fight.cell[0]) < view.size / 2;
  const drawing = new BattleDrawing(table, fight);
  return html(
    "section",
    { class: ["battle", fightIsFar ? "below" : "above"] },
    html("h3", {}, `Battle at ${spot(fight.cell)}, round ${fight.round} of ${fight.rounds}`),
    drawing.side(far),
    drawing.order(),
    drawing.side(near),
  );
}

class BattleDrawing {
  /** @param {Table} table @param {BattleView} fight */
  constructor(table, fight) {
    this.table = table;
    this.fight = fight;
    this.news = battleNews(table.events);
  }

  /** @param {GroupView} group */
  side(group) {
    const { fight } = this;
    const role = group.id === fight.attacker ? "attacks" : "defends";
    const tactic = fight.on_tactic.includes(group.seat) && ", by the default tactic";
    const fallen = this.news.fallen.filter((fighter) => fighter.seat === group.seat);
    const ranks = [...group.soldiers, ...fallen].sort((one, other) => one.id - other.id);
    return html(
      "div",
      { class: `side seat-${group.seat}` },
      html(
        "p",
        {},
        clanBadge(this.table.view, group.seat),
        ` ${role} with ${groupName(group)}`,
        tactic,
      ),
      html(
        "div",
        { class: "ranks" },
        ranks.map((each) => ("hp" in each ? this.living(each) : this.fallen(each))),
      ),
    );
  }

  order() {
    const { queue } = this.fight;
    /** @param {Fighter} fighter */
    const place = (fighter) =>
      html(
        "li",
        { class: `seat-${fighter.seat}`, "aria-label": soldierName(fighter) },
        mark(fighter.seat),
        icon(fighter.kind),
        html("b", {}, fighter.id),
      );
    const element = html(
      "div",
      { class: "order" },
      queue.length ? ["To act", html("ol", {}, queue.map(place))] : "The round is over.",
    );
    return this.table.explain(element, "Each soldier acts once a round, by initiative.");
  }

  /** @param {SoldierView} soldier */
  living(soldier) {
    const { view, legal, pick, piece, readable } = this.table;
    const { id } = soldier;
    const face = soldierFace(view, soldier.kind);
    const acting = this.fight.queue[0]?.id === id;
    const guarding = this.fight.guarding.includes(id);
    const verb = legal.find((command) => command.target === id)?.type;
    const element = html(
      "div",
      { class: ["soldier", acting && "acting", guarding && "guarding"], "data-soldier": id },
      this.portrait(soldier),
      html("span", { class: "hp" }, health(soldier)),
      healthBar([soldier]),
      html(
        "span",
        { class: ["cue", verb?.toLowerCase()] },
        [verb ?? (acting && "Acts now"), guarding && "guards"].filter(Boolean).join(" · "),
      ),
    );
    const title = `${soldierName(soldier)} (${health(soldier)} HP${guarding ? ", guarding" : ""})`;
    const guard = guarding ? "\nIt takes half damage until it next acts." : "";
    piece(element, { id: keys.soldier(id), state: `${soldier.hp} ${guarding}` });
    readable(element, `${titled(title)}. ${aboutSoldier(face)}${guard}`);
    return verb ? pick(element, keys.soldier(id), `${verb} ${title}`) : element;
  }

  /** @param {Fighter} fighter */
  fallen(fighter) {
    const cue = html("span", { class: "cue" }, "Fallen");
    return html("div", { class: "soldier fallen" }, this.portrait(fighter), cue);
  }

  /** @param {SoldierView | Fighter} soldier */
  portrait(soldier) {
    const changes = (this.news.changes.get(soldier.id) ?? []).map((change) =>
      change > 0 ? html("b", { class: "gain" }, `+${change}`) : html("b", {}, `−${-change}`),
    );
    return [
      html("span", { class: "title" }, titled(soldierName(soldier))),
      icon(soldier.kind),
      html("span", { class: "changes" }, changes),
    ];
  }
}
