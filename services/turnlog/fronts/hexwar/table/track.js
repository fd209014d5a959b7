/** The round, whose turn it is, and how far through its phases the turn has come. */

import { html, mark, titled } from "../../toolkit.js";

/** @import { Table } from "./view.js" */

const DEPLOYMENT = { deployment: "The seats take turns to place squads in their own zones." };
const TURN = {
  activation: "Spend command points on skills. Spent points do not come back.",
  movement: "Each squad may walk, run or charge. An engaged one can only withdraw.",
  shooting: "Each squad with a shot may shoot an enemy in range and sight.",
  melee: "Each squad may attack an enemy in reach, and the survivors strike back.",
  magic: "Each caster may try one spell, which an enemy in range may dispel.",
  morale: "Squads that lost pieces this turn test, and some may flee.",
};

/** @param {Table} table */
export function track(table) {
  const { round, rounds, active, phase, ending } = table.view;
  const steps = Object.entries(round ? TURN : DEPLOYMENT).map(([name, text]) => {
    const now = name === phase && !ending;
    const step = html(
      "li",
      { "aria-current": now && "step" },
      now && `${mark(active)} `,
      titled(name),
    );
    return table.explain(step, `${titled(name)}: ${text}`);
  });
  const when = round ? `Round ${round} of ${rounds}` : "Before the battle";
  return html(
    "div",
    { class: `track seat-${active}` },
    html("b", {}, ending ? `Ended in round ${round}` : when),
    html("ol", { "aria-label": "Phases" }, steps),
  );
}
