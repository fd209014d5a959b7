/** A picture in a rulebook: an example on the game's own table, to be stepped through. */

import { badge, fill, html } from "../dom.js";
import { Stage } from "../stage.js";

/** @param {TableModule} module @param {Picture} picture @param {string} caption
 * @returns {{element: HTMLElement, draw(): void}} A table is drawn once it is in the page. */
export function figure(module, { seat, names, moments }, caption) {
  const stage = new Stage(module, () => {});
  const last = moments.length - 1;
  const [place, story] = [html("span", { class: "quiet" }), html("p", { role: "status" })];
  let shown = 0;
  const draw = (next = 0) => {
    const { told, ...moment } = moments[next];
    stage.show({ ...moment, seat, names, legal: [], jumped: next !== shown + 1 });
    shown = next;
    back.ariaDisabled = `${!shown}`;
    fill(onward, shown === last ? "Start again" : "Next move");
    fill(place, shown ? `Move ${shown} of ${last}` : "The start");
    const opening = [
      "This is what ",
      badge(seat, names),
      " sees. Point at or tap a piece to read it.",
    ];
    fill(story, shown ? told.join(" ") : opening);
  };
  const back = html("button", { onclick: () => shown && draw(shown - 1) }, "Back");
  const onclick = () => draw((shown + 1) % moments.length);
  const onward = html("button", { class: "primary", onclick });
  const element = html(
    "figure",
    { class: "picture" },
    html("figcaption", {}, caption),
    html("div", { class: "steps" }, last > 0 && [back, onward, place], story),
    stage.board,
    html("div", { class: "legend", tabindex: 0 }, stage.help),
  );
  return { element, draw };
}
