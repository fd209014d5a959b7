/** The turn, whose it is, and which of its three phases is being played. */

import { html, titled } from "../../toolkit.js";
import { icon } from "./icons.js";
import { clanBadge } from "./words.js";

/** @import { Table } from "./view.js" */

const PHASES = /** @type {const} */ ([
  ["miners", "miner", "Miner teams explore the fog and work deposits."],
  ["buildings", "forge", "The clan may build on one foundation, or upgrade one building."],
  ["army", "battle", "The clan may recruit one soldier, and its squads move and fight."],
]);

/** @param {Table} table */
export function track({ view, waiting, explain, zoomButtons }) {
  const { turn, turns, phase, to_move } = view;
  const playing = waiting.length > 0;
  const steps = PHASES.map(([name, picture, text]) => {
    const current = playing && name === phase && "step";
    return explain(html("li", { "aria-current": current }, icon(picture), titled(name)), text);
  });
  return html(
    "div",
    { class: `track seat-${to_move}` },
    html(
      "p",
      {},
      html("strong", {}, `Turn ${turn}`, turns !== null && ` of ${turns}`),
      playing && clanBadge(view, to_move),
    ),
    html("ol", {}, steps),
    zoomButtons(),
  );
}
