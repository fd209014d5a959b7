/** What the page says before a wasted round, and of what cannot be clicked. */

import { keys } from "./paths.js";

/** @import { View } from "./view.js" */

/** @param {Json} command @param {{view: View, legal: Json[]}} asked */
export function caution({ type }, { view, legal }) {
  const stacks = view.board.flatMap((place) => place.stacks);
  const canMove = stacks.some(({ seat, shield }) => seat === view.seat && shield);
  const holdsShield = view.hand.some((name) => view.cards[name].kind === "shield");
  const mayPlace = legal.some((command) => command.type === "PlaceCard");
  if (type === "FinishOrganising" && !canMove && holdsShield && mayPlace)
    return "None of your creatures is under a shield, so nothing can move this round.";
}

/** @param {string} key @param {{view: View, chosen: string[]}} table */
export function obstacle(key, { view, chosen }) {
  const place = view.board.find(({ space }) => keys.space(space) === key);
  if (!place || view.battle || view.assault) return undefined;
  const own = place.stacks.find(({ seat }) => seat === view.seat);
  if (view.phase === "organise" && chosen[0]?.startsWith("hand:")) {
    if (place.kind !== "stronghold" || place.home !== view.seat)
      return "cards enter play only in your own strongholds.";
    if (place.stacks.some((stack) => stack !== own)) return "the enemy stands on that stronghold.";
    const held = view.hand.find((name) => keys.held(name) === chosen[0]);
    const kind = held && view.cards[held].kind;
    if (kind !== "creature" && kind !== "shield") return "only creatures and shields are placed.";
    if (!own?.count) return "a shield needs a creature under it.";
  }
  if (view.phase !== "move") return undefined;
  if (chosen.length)
    return "a shield goes up to two steps, never diagonally, and stops on bare land or anything of the enemy's.";
  if (!own?.shield) return "you have no shield there.";
  return own.turned ? "that shield has moved in this round." : undefined;
}
