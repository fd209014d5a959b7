/** Accepting an invitation. It takes a click, so that a link preview cannot use the seat up. */

import { call } from "../api.js";
import { fill, html } from "../dom.js";
import { join } from "../seats.js";
import { seatFields } from "./fields.js";

/** @param {HTMLElement} page @param {string} match @param {string} invitation */
export async function invitationPage(page, match, invitation) {
  const [{ games }, { events }] = await Promise.all([
    call("games"),
    call(`matches/${match}?since=0`),
  ]);
  const game = games.find((/** @type {Json} */ each) => each.name === events[0].game);
  const brings = seatFields(game);
  const notice = html("p", { class: "notice", role: "alert" });
  const accept = () =>
    join(match, invitation, { brings: brings.read() }).then(
      () => location.replace(`#/match/${match}`),
      (error) =>
        fill(
          notice,
          `${error.message} `,
          html("a", { href: `#/match/${match}` }, "Go to the match"),
        ),
    );
  fill(
    page,
    html(
      "section",
      { class: "panel curtain" },
      html("h1", {}, `You are invited to play ${game.name}`),
      html("p", {}, game.summary),
      brings.element,
      html("button", { class: "primary", onclick: accept }, "Take the seat"),
      notice,
    ),
  );
}
