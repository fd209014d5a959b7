/** Learning a game: how to start, its rulebook, and the reference of its cards or units. */

import { call, gameNamed } from "../api.js";
import { fill, html } from "../dom.js";
import { quickPlan, start } from "../seats.js";
import { tableFor } from "../stage/loading.js";
import { titled } from "../text.js";
import { entitle, list, noticeBoard, once, panel } from "../widgets.js";
import { figure } from "./picture.js";
import { reference } from "./reference.js";

/** The rulebook's sections that are for developers, by how their headings start. */
const TECHNICAL =
  /^(Rules versions|Options|What a seat may bring|Commands|The view|Odds|The (content )?pack|Scenario)/;
const DEVELOPERS = "developers";

/** @param {HTMLElement} page @param {string} name
 * @param {string} place A rule's number, a heading's slug, "developers" or "". */
export async function learnPage(page, name, place) {
  const game = await gameNamed(name);
  /** @type {[GameDetails, Record<string, Picture>, TableModule]} */
  const [details, pictures, module] = await Promise.all([
    call(`games/${name}`),
    call(`games/${name}/pictures`),
    tableFor(name),
  ]);
  entitle(`Learn ${titled(name)}`);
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
  const opening = panel(
    `How to start ${titled(name)}`,
    list(module.primer),
    html("button", { class: "primary", onclick: play }, "Play a bot"),
    notice,
  );
  const cards =
    !isTechnical && entries.length > 0 && panel("Reference", reference(entries, module).elements);
  const text = html("div", {}, book, cards);
  const headings = [...text.querySelectorAll("h2, h3")].map((heading) => {
    const href = `#/learn/${name}/${slug(heading)}`;
    return html("a", { href }, heading.textContent);
  });
  const contents =
    (headings.length > 0 || other) &&
    panel("Contents", list(other ? [...headings, other] : headings, "contents"));
  const figures = illustrate(book, module, pictures);
  fill(
    page,
    html(
      "div",
      { class: "learning" },
      !isTechnical && opening,
      html("nav", { "aria-label": "Contents" }, contents),
      text,
    ),
  );
  for (const { draw } of figures) draw();
  pointOut(find(text, place));
}

/** Turns each link to a scenario into a picture, with the link's words as its caption.
 * @param {HTMLElement} book @param {TableModule} module @param {Record<string, Picture>} pictures */
function illustrate(book, module, pictures) {
  return [...book.querySelectorAll('p > a[href^="scenarios/"]')].flatMap((link) => {
    const picture = pictures[link.getAttribute("href") ?? ""];
    if (!picture) return [];
    const made = figure(module, picture, link.textContent);
    link.parentElement?.after(made.element);
    if (link.parentElement?.textContent === link.textContent) link.parentElement.remove();
    else link.replaceWith(link.textContent);
    return made;
  });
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
