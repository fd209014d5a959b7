/** The support desk's console: signing in, finding things, and choosing the page. */

import { fill, html } from "../dom.js";
import { choice, typed } from "../pages/fields.js";
import { entitle, messageOf, noticeBoard, once } from "../widgets.js";
import { attention } from "./attention.js";
import { actor, signIn, signOut } from "./desk.js";
import { matchFile } from "./match.js";
import { matchList, routeTo } from "./parts.js";
import { playerFile } from "./player.js";
import { tournamentDesk, tournamentFile } from "./tournament.js";

const href = new URL("console.css", import.meta.url).href;
document.head.append(html("link", { rel: "stylesheet", href }));

/** @param {HTMLElement} page @param {string | undefined} kind @param {string} id */
export async function consolePage(page, kind, id) {
  entitle(kind !== "token" && id, "Console");
  page.classList.add("console");
  /** @param {Child} [news] */
  const draw = async (news) => {
    if (!actor()) return fill(page, door(news, draw));
    const status = html("p", { role: "status", class: "done", tabindex: -1 }, news);
    try {
      const content = await contentOf(kind, id, draw);
      fill(page, bar(draw), status, content);
      if (news) status.focus();
    } catch (error) {
      if (actor()) fill(page, bar(draw), status, fill(noticeBoard(), messageOf(error)));
      else fill(page, door(messageOf(error), draw));
    }
  };
  if (kind !== "token") return draw();
  // The token leaves the address bar even if it is refused.
  history.replaceState(null, "", "#/console");
  await signIn(id).then(
    () => draw(),
    (error) => fill(page, door(messageOf(error), draw)),
  );
}

/** @param {string | undefined} kind @param {string} id @param {import("./parts.js").Done} done */
function contentOf(kind, id, done) {
  if (kind === "match") return matchFile(id, done);
  if (kind === "player") return playerFile(id, done);
  if (kind === "tournament") return id ? tournamentFile(id, done) : tournamentDesk();
  if (kind === "attention") return attention(done);
  if (kind !== "label") return [html("h1", {}, "Console"), matchList("The newest matches", {})];
  const [, key, value] = id.match(/^(.*?)=(.*)$/s) ?? [];
  if (!key) throw new Error("Give a label as KEY=VALUE.");
  const heading = html("h1", {}, "Label ", html("bdi", {}, id));
  return [heading, matchList("Matches", { label: { [key]: value } })];
}

/** @param {Child} trouble @param {() => unknown} enter */
function door(trouble, enter) {
  const token = typed("Support token", { type: "password", required: true, autocomplete: "off" });
  const notice = fill(noticeBoard(), trouble);
  const onsubmit = once(notice, async () => {
    await signIn(token.read() ?? "");
    enter();
  });
  return html(
    "section",
    { class: "panel narrow" },
    html("h1", {}, "Console"),
    html(
      "p",
      {},
      "These pages are for the support desk. The site's operator gives out the tokens.",
    ),
    html("form", { class: "fields", onsubmit }, token.element, html("button", {}, "Sign in")),
    notice,
  );
}

/** @param {() => unknown} draw */
function bar(draw) {
  const by = choice("Find by", [
    ["Match id", "match"],
    ["Player id", "player"],
    ["Tournament id", "tournament"],
    ["Label (KEY=VALUE)", "label"],
  ]);
  const text = typed("Search for", { required: true, pattern: ".*\\S.*" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const route = routeTo(by.read(), text.read());
    if (location.hash === route) draw();
    else location.hash = route;
  };
  const leave = () => {
    signOut();
    draw();
  };
  return html(
    "div",
    { class: "panel bar" },
    html(
      "form",
      { class: "fields", onsubmit },
      by.element,
      text.element,
      html("button", {}, "Find"),
    ),
    html(
      "div",
      { class: "fields" },
      html("a", { class: "button", href: "#/console" }, "Newest matches"),
      html("a", { class: "button", href: "#/console/tournament" }, "Tournaments"),
      html("a", { class: "button", href: "#/console/attention" }, "Needs attention"),
      html("button", { onclick: () => draw() }, "Refresh"),
      html("button", { onclick: leave }, "Sign out ", html("bdi", {}, actor())),
    ),
  );
}
