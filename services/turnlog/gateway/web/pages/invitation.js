/** Taking an invited or a kept seat. It takes a click, so that a link preview cannot use it up. */

import { call, filtered, gameNamed } from "../api.js";
import { fill, html } from "../dom.js";
import { callAsPlayer, namesOf, ownView, player, playerName } from "../player/identity.js";
import {
  anyToken,
  creationOf,
  invitedTo,
  isOutsideHost,
  join,
  joiningKey,
  kept,
} from "../seats.js";
import { clockInWords, moment, titled } from "../text.js";
import { linkToCopy, noticeBoard, once } from "../widgets.js";
import { builder } from "./builder.js";
import { buildable, seatFields } from "./fields.js";
import { lineUp, sitters } from "./matches.js";

const SPENT = "It has been used, or its match was cancelled or has expired. Ask for a new one.";

/** @param {HTMLElement} page @param {Child} title @param {Child[]} parts */
function show(page, title, ...parts) {
  fill(page, html("section", { class: "panel curtain" }, html("h1", {}, title), parts));
}

/**
 * @param {HTMLElement} page @param {string} match @param {string | null} invitation
 * @param {string} [linked] The game that the link names, since a private match does not say.
 */
export async function invitationPage(page, match, invitation, linked) {
  if (!invitation && isOutsideHost(match)) return showLinks(page, match);
  const invited = await invitedTo(match, invitation);
  const created = invited ? { ...invited.created, seats: invited.seats } : await creationOf(match);
  const toMatch = html("a", { href: `#/match/${match}` }, "Go to the match");
  if (invitation && !invited) {
    if (anyToken(match)) return location.replace(`#/match/${match}`);
    // If the answer to this tab's own join was lost, the same join gets the seat again.
    if (!sessionStorage.getItem(joiningKey(match, invitation)))
      return show(
        page,
        "This invitation is no longer open",
        html("p", {}, SPENT),
        (created || player()) && toMatch,
      );
  }
  if (!invitation && created && created.status !== "open")
    return location.replace(`#/match/${match}`);
  const name = created?.game ?? linked ?? (await keptGame(match));
  if (!name) return show(page, "No seat in this match is kept for you");
  const game = await gameNamed(name);
  /** @param {Json} brings */
  const accept = async (brings) => {
    await join(match, invitation, { brings });
    location.replace(`#/match/${match}`);
  };
  const own = player() && (await ownView().catch(() => null));
  const hasCollection = Boolean(own?.[game.name]?.cards);
  const brings = created?.fixed_seats || hasCollection ? null : seatFields(game);
  const notice = noticeBoard();
  const field = brings && buildable(game);
  const build = once(notice, async () => {
    const plays = { "Take the seat": (/** @type {SavedList} */ list) => accept(list.brings) };
    fill(page, await builder(game, plays, created?.options));
  });
  const seated = sitters(created?.seats ?? []);
  const sit = once(notice, () => accept(brings?.read() ?? {}));
  const called = await namesOf(seated.players);
  const opening = invited?.host
    ? [playerName(invited.host, called.get(invited.host)), " invites you"]
    : invitation
      ? "You are invited"
      : "A seat is kept for you";
  show(
    page,
    [opening, ` to play ${titled(game.name)}`],
    html("p", {}, game.summary),
    created && lineUp({ match, ...seated }, called),
    html("p", { class: "quiet" }, termsOf(created, invited?.expires)),
    brings?.element,
    html("button", { class: "primary", onclick: sit }, "Take the seat"),
    field && html("button", { onclick: build }, `Build or paste your ${field}…`),
    notice,
    html(
      "div",
      { class: "links" },
      html("a", { href: `#/learn/${game.name}`, target: "_blank" }, "Learn to play"),
      created && !created.private && toMatch,
    ),
  );
}

/** @param {Json} created @param {number | null} [expires] */
function termsOf(created, expires) {
  return [
    created && (created.clock ? `Clock: ${clockInWords(created.clock)}. ` : "There is no clock. "),
    (!created || created.private) && "This match is private. ",
    expires && `The invitation expires on ${moment(expires)}.`,
  ];
}

/** The game of a private match in which a seat is kept for the player. @param {string} match */
async function keptGame(match) {
  if (!player()) return;
  const path = filtered("matches", { player: player()?.id, status: "open" });
  /** @type {{matches: Summary[]}} */
  const { matches } = await callAsPlayer(path);
  return matches.find((each) => each.match === match)?.game;
}

/** All that the host of a private match sees of it, if they have no seat.
 * @param {HTMLElement} page @param {string} match */
async function showLinks(page, match) {
  const { invitations, host, plan } = kept(match);
  const links = [];
  for (const [seat, invitation] of Object.entries(invitations)) {
    const label = `Send this link to player ${Number(seat) + 1}. It works once.`;
    if (await invitedTo(match, invitation))
      links.push(linkToCopy(label, `join/${match}/${invitation}/${plan?.game}`));
  }
  const notice = noticeBoard();
  const onclick = once(notice, async () => {
    await call(`matches/${match}/cancel`, {}, host);
    location.hash = "#/";
  });
  show(
    page,
    "Your private match",
    html("p", {}, "Only its players can see it.", !links.length && " No invitation is still open."),
    links,
    links.length > 0 && html("button", { onclick }, "Cancel the match"),
    notice,
  );
}
