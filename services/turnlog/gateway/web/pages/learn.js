/** Learning a game: how to start, its rulebook, and the reference of its cards or units. */

import { call, gameNamed } from "../api.js";
import { fill, html } from "../dom.js";
import { quickPlan, start } from "../seats.js";
import { tableFor } from "../stage.js";
import { titled } from "../text.js";
import { entitle, list, noticeBoard, once, panel } from "../widgets.js";
import { reference } from "./reference.js";

/** @param {HTMLElement} page @param {string} name @param {string} rule One to go to, or "". */
export async function learnPage(page, name, rule) {
  /** @type {[GameInfo, GameDetails, TableModule]} */
  const [game, details, { primer }] = await Promise.all([
    gameNamed(name),
    call(`games/${name}`),
    tableFor(name),
  ]);
  entitle(`Learn ${name}`);
  const notice = noticeBoard();
  const play = once(notice, () => start(quickPlan(game, "bot")));
  const entries = [...details.cards, ...details.glossary];
  const book = rulebook(details.rules_html);
  const opening = panel(
    `How to start ${titled(name)}`,
    list(primer),
    html("button", { class: "primary", onclick: play }, "Play a bot"),
    notice,
  );
  const cards = entries.length > 0 && panel("Reference", reference(entries));
  fill(page, html("div", { class: "halves learn" }, html("div", {}, opening, cards), book));
  if (rule) pointOut(book, rule);
}

/** The gateway renders the book with raw HTML off, so its markup is only Markdown's own.
 * @param {string | null} markup */
function rulebook(markup) {
  const book = html("article", { class: "panel book" }, "This game has no rulebook.");
  if (markup) book.innerHTML = markup;
  for (const wide of book.querySelectorAll("pre, table")) wide.setAttribute("tabindex", "0");
  // The fragment belongs to the router, so a link within the book scrolls by itself.
  for (const link of book.querySelectorAll('a[href^="#"]'))
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const slug = (/** @type {Element} */ each) =>
        `#${each.textContent.toLowerCase().replaceAll(" ", "-")}`;
      const headings = [...book.querySelectorAll("h1, h2, h3")];
      headings.find((each) => slug(each) === link.getAttribute("href"))?.scrollIntoView();
    });
  return book;
}

/** A rule starts with its number in bold. @param {Element} book @param {string} rule */
function pointOut(book, rule) {
  const number = [...book.querySelectorAll("strong")].find((each) => each.textContent === rule);
  const text = number?.parentElement;
  if (!text) return;
  text.classList.add("cited");
  text.tabIndex = -1;
  text.focus();
}
