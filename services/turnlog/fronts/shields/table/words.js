/** Spaces and cards in words, under the names that the match's own sentences use. */

import { counted, mark, tally, titled } from "../../toolkit.js";

/** @import { Face, SpaceView, PlayerView, Space, Table, View } from "./view.js" */

/** [0, 0] is A1, and [3, 2] is C4. @param {Space} space */
export function at([row, column]) {
  return `${"ABC"[column]}${row + 1}`;
}

/** @param {string[]} names */
export function listed(names) {
  return tally(names)
    .map(([name, copies]) => (copies > 1 ? `${name} ×${copies}` : name))
    .join(", ");
}

/** @param {Face} face */
export function aboutCard({ name, kind, number, nature, text }) {
  const what = nature ? `${nature}, vitality ${number}` : `${titled(kind)}, number ${number}`;
  return `${name}\n${what}. ${text}`.trim();
}

/** @param {PlayerView["guardian"]} guardian */
export function aboutGuardian({ name, vitality, text }) {
  return `${name}\nGuardian, vitality ${vitality}. ${text}`;
}

/** @param {Table} table @param {SpaceView} place */
export function aboutPlace({ view, names }, place) {
  const stacks = place.stacks.map(({ seat, count, shield, turned, creatures }) => {
    const cover = shield ? `under ${shield}${turned ? ", turned" : ""}` : "with no shield";
    const who = creatures?.length ? listed(creatures) : counted(count, "creature");
    return `${names[seat]}: ${who}, ${cover}.`;
  });
  const heading = `${at(place.space)}, owned by ${names[place.owner]}.`;
  return [heading, aboutGround(view, place), ...stacks].join("\n");
}

/** @param {View} view @param {SpaceView} place */
function aboutGround(view, { kind, terrain }) {
  if (kind === "stronghold") return "A stronghold, where its side's cards enter play.";
  if (!terrain) return "Bare land. A shield stops here, and needs terrain by the round's end.";
  if (terrain.face_down || !terrain.card)
    return `${terrain.card ?? "A card"}, face down. It holds the land and does nothing else.`;
  return `${terrain.card} ${mark(terrain.owner)}: ${view.cards[terrain.card].text}`;
}
