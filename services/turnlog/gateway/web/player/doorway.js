/** What a visitor sees in place of any page, on a site that is only for those who sign in. */

import { fill, html } from "../dom.js";
import { entitle, noticeBoard, once } from "../widgets.js";
import { holder, whyLapsed } from "./identity.js";
import { signOut } from "./session.js";

const HOW =
  "This site is only for players who have signed in. Sign in where you have your account, " +
  "and it will bring you here. If you followed a link to a match, open that link again afterwards.";

/** @param {HTMLElement} page */
export function doorwayPage(page) {
  entitle("Sign in");
  const notice = noticeBoard();
  const leave = html("button", { onclick: once(notice, signOut) }, "Sign out");
  const words = [
    html("h1", {}, "Sign in to play"),
    html("p", {}, HOW),
    holder() && [html("p", {}, whyLapsed()), leave, notice],
  ];
  fill(page, html("section", { class: "panel curtain" }, words));
}
