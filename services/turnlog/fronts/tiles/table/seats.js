/** Each seat's score and piles. */

import { badge, html, roundTheTable } from "../../toolkit.js";
import { printedCard } from "./card.js";
import { summary } from "./words.js";

/** @import { Face, Table } from "./view.js" */

const DISCARDS_DRAWN = 4;

/** @param {Table} table */
export function seats(table) {
  const { length } = table.view.players;
  const plaques = roundTheTable(length, table.seat).map((seat) => plaque(table, seat));
  return html("div", { class: ["seats", length > 2 && "crowded"] }, plaques);
}

/** @param {Table} table @param {number} seat */
function plaque(table, seat) {
  const { view, names, waiting } = table;
  const { hand, deck, discards, bonus } = view.players[seat];
  const score = view.scores[seat];
  const aboutScore = `${names[seat]}: a score of ${score}, with ${score - bonus} for cards, and ${bonus} in bonuses.
Flipping two cards at once earns half a point, and three or four a whole one.`;
  return html(
    "section",
    {
      class: [
        "plaque",
        `seat-${seat}`,
        waiting.includes(seat) && "active",
        view.retired.includes(seat) && "retired",
      ],
    },
    badge(seat, names),
    html("span", { class: "standing" }, standing(table, seat)),
    table.labelled(html("strong", { class: "score" }, score), aboutScore),
    html(
      "div",
      { class: "backs" },
      Array.from({ length: hand }, () => html("i")),
    ),
    html("p", { class: "counts" }, `hand ${hand} · deck ${deck} · bonus ${bonus}`),
    pile(table, seat, discards),
  );
}

/** @param {Table} table @param {number} seat */
function standing({ view, names, waiting, seat: viewer }, seat) {
  const doing = () => {
    if (view.retired.includes(seat)) return "out";
    if (waiting.includes(seat)) return view.undecided.length ? "choosing a hand" : "to move";
    return view.players[seat].passed && "passed";
  };
  return [seat === viewer && names[seat] !== "You" && "you", doing()].filter(Boolean).join(" · ");
}

/**
 * The latest discards are drawn, and all are listed.
 * @param {Table} table @param {number} seat @param {Face[]} discards
 */
function pile(table, seat, discards) {
  const element = html(
    "div",
    { class: "discards" },
    discards.slice(-DISCARDS_DRAWN).map((card) => printedCard(card, seat)),
    html("span", {}, `${discards.length} discarded`),
  );
  const listed = discards.map(summary).join(", ") || "none";
  return table.labelled(element, `Discards of ${table.names[seat]}: ${listed}.`);
}
