/** Learning a game: how to start, its rulebook, and the reference of its cards or units. */

import { call, gameNamed } from "../api.js";
import { fill, html } from "../dom.js";
import { quickPlan, start } from "../seats.js";
import { tableFor } from "../stage.js";
import { titled } from "../text.js";
import { entitle, list, noticeBoard, once, panel } from "../widgets.js";
import { reference } from "./reference.js";

/** The rulebook's sections that are for developers, by how their headings start. */
const TECHNICAL =
  /^(Rules versions|Options|What a seat may bring|Commands|The view|Odds|The (content )?pack|Scenario)/;
const DEVELOPERS = "developers";

/** @param {HTMLElement} page @param {string} name
 * @param {string} place A rule's number, a heading's slug, "developers" or "". */
export async function learnPage(page, name, place) {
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
  const [rules, technical] = rulebook(details.rules_html, name);
  const isTechnical = place === DEVELOPERS || (!find(rules, place) && find(technical, place));
  const book = isTechnical ? technical : rules;
  const other = isTechnical
    ? html("a", { href: `#/learn/${name}` }, "The rules, for players")
    : technical.querySelector("h2") &&
      html("a", { href: `#/learn/${name}/${DEVELOPERS}` }, "For developers");
  const headings = [...book.querySelectorAll("h2, h3")].map((heading) =>
    html("a", { href: `#/learn/${name}/${slug(heading)}` }, heading.textContent),
  );
  const contents =
    (headings.length > 0 || other) &&
    panel("Contents", list(other ? [...headings, other] : headings, "contents"));
  const opening = panel(
    `How to start ${titled(name)}`,
    list(primer),
    html("button", { class: "primary", onclick: play }, "Play a bot"),
    notice,
  );
  const cards = entries.length > 0 && panel("Reference", reference(entries));
  const side = html("div", {}, isTechnical ? contents : [opening, contents, cards]);
  fill(page, html("div", { class: isTechnical ? "halves narrow" : "halves" }, side, book));
  pointOut(find(book, place));
}

/** The players' part of the book, and the developers'.
 * The gateway renders the book with raw HTML off, so its markup is only Markdown's own.
 * @param {string | null} markup @param {string} game */
function rulebook(markup, game) {
  const rules = html("article", { class: "panel book" }, "This game has no rulebook.");
  const title = html("h1", {}, `${titled(game)}, for developers`);
  const technical = html("article", { class: "panel book" }, title);
  if (markup) rules.innerHTML = markup;
  for (const wide of rules.querySelectorAll("pre, table")) wide.setAttribute("tabindex", "0");
  // The fragment belongs to the router, so a link within the book goes through it.
  for (const link of rules.querySelectorAll('a[href^="#"]'))
    link.setAttribute("href", `#/learn/${game}/${link.getAttribute("href")?.slice(1)}`);
  let isTechnical = false;
  for (const part of [...rules.children]) {
    if (part.matches("h2")) isTechnical = TECHNICAL.test(part.textContent);
    if (isTechnical) technical.append(part);
  }
  return [rules, technical];
}

/** @param {Element} heading */
function slug(heading) {
  const words = heading.textContent.toLowerCase().replace(/[^\p{L}\p{N} _-]/gu, "");
  return words.replaceAll(" ", "-");
}

/** A heading, or a rule, which starts with its number in bold.
 * @param {HTMLElement} book @param {string} place @returns {HTMLElement | null | undefined} */
function find(book, place) {
  const number = [...book.querySelectorAll("strong")].find((each) => each.textContent === place);
  const headings = /** @type {HTMLElement[]} */ ([...book.querySelectorAll("h1, h2, h3")]);
  return number?.parentElement ?? headings.find((each) => slug(each) === place);
}

/** @param {HTMLElement | null | undefined} text */
function pointOut(text) {
  if (!text) return;
  text.classList.add("cited");
  text.tabIndex = -1;
  text.focus({ preventScroll: true });
  text.scrollIntoView({ block: text.matches("h1, h2, h3") ? "start" : "center" });
}
