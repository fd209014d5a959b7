/** What the page says before a wasted round. */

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
