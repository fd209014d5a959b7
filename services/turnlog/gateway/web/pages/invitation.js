/** Taking an invited or a kept seat. It takes a click, so that a link preview cannot use it up. */

import { gameNamed } from "../api.js";
import { fill, html } from "../dom.js";
import { namesOf } from "../player/identity.js";
import { creationOf, join } from "../seats.js";
import { noticeBoard, once } from "../widgets.js";
import { builder } from "./builder.js";
import { buildable, seatFields } from "./fields.js";
import { lineUp, sitters } from "./matches.js";

/**
 * @param {HTMLElement} page @param {string} match @param {string | null} invitation
 * @param {string} [linked] The game that the link names, since a private match does not say.
 */
export async function invitationPage(page, match, invitation, linked) {
  const created = await creationOf(match);
  const game = await gameNamed(created?.game ?? linked);
  /** @param {Json} brings */
  const accept = async (brings) => {
    await join(match, invitation, { brings });
    location.replace(`#/match/${match}`);
  };
  const brings = created?.fixed_seats ? null : seatFields(game);
  const notice = noticeBoard();
  const field = brings && buildable(game);
  const build = once(notice, async () => {
    const plays = { "Take the seat": (/** @type {SavedList} */ list) => accept(list.brings) };
    fill(page, await builder(game, plays, created?.options));
  });
  const seated = sitters(created?.seats ?? []);
  const sit = once(notice, () => accept(brings?.read() ?? {}));
  fill(
    page,
    html(
      "section",
      { class: "panel curtain" },
      html(
        "h1",
        {},
        `${invitation ? "You are invited" : "A seat is kept for you"} to play ${game.name}`,
      ),
      html("p", {}, game.summary, created ? "" : " This match is private."),
      created && lineUp({ match, ...seated }, await namesOf(seated.players)),
      brings?.element,
      html("button", { class: "primary", onclick: sit }, "Take the seat"),
      field && html("button", { onclick: build }, `Build or paste your ${field}…`),
      notice,
      html(
        "div",
        { class: "links" },
        html("a", { href: `#/learn/${game.name}`, target: "_blank" }, "Learn to play"),
        created && html("a", { href: `#/match/${match}` }, "Go to the match"),
      ),
    ),
  );
}
