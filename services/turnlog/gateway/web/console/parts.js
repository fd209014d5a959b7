/** What the console's pages share: actions, tables and lists of matches. */

import { fill, html } from "../dom.js";
import { typed } from "../pages/fields.js";
import { ending, titled } from "../text.js";
import { messageOf, noticeBoard, once, panel } from "../widgets.js";
import { actor, ask } from "./desk.js";

/** Draws the page again, under a line that says what was done. @typedef {(news: string) => void} Done */

/**
 * A button for an action. It opens a form, which always asks for a reason.
 * @param {string} label @param {string} effect What the action will do, in words.
 * @param {(reason: string) => Promise<unknown>} work
 * @param {{element: HTMLElement}[]} [fields]
 */
export function action(label, effect, work, fields = []) {
  const onclick = () => {
    const reason = typed("Reason", { required: true, maxlength: 256, pattern: ".*\\S.*" });
    const notice = noticeBoard();
    const onsubmit = once(notice, () => work(reason.read()).then(() => dialog.close()));
    const form = html(
      "form",
      { onsubmit },
      html("h2", {}, label),
      html("p", {}, effect),
      html(
        "div",
        { class: "fields" },
        [...fields, reason].map(({ element }) => element),
      ),
      html(
        "p",
        { class: "quiet" },
        "This is logged under the name ",
        html("bdi", {}, actor()),
        ".",
      ),
      notice,
      html(
        "div",
        { class: "fields" },
        html("button", { type: "button", onclick: () => dialog.close() }, "Go back"),
        html("button", { class: "primary" }, label),
      ),
    );
    const onclose = () => dialog.remove();
    const dialog = html("dialog", { class: "panel", "aria-label": label, onclose }, form);
    document.querySelector(".page")?.append(dialog);
    dialog.showModal();
  };
  return html("button", { onclick }, label);
}

/** A panel that loads by itself, so that its failure leaves the rest of the page standing.
 * @param {string} title @param {() => Promise<Child>} load */
export function loading(title, load) {
  const body = html("div", { "aria-busy": "true" }, "Loading…");
  load()
    .catch((error) => fill(noticeBoard(), messageOf(error)))
    .then((content) => fill(body, content).removeAttribute("aria-busy"));
  return panel(title, body);
}

/** @param {string[]} headings @param {Child[][]} rows @param {string} none Shown if there are no rows. */
export function table(headings, rows, none) {
  if (!rows.length) return html("p", { class: "quiet" }, none);
  const head = html(
    "tr",
    {},
    headings.map((each) => html("th", {}, each)),
  );
  const body = rows.map((cells) =>
    html(
      "tr",
      {},
      cells.map((cell, at) => html("td", { "data-heading": headings[at] }, html("div", {}, cell))),
    ),
  );
  return html("table", {}, html("thead", {}, head), html("tbody", {}, body));
}

/**
 * A query's answer, a page at a time.
 * @param {(next: Json) => Promise<[Json[], Json]>} fetchPage Gives items, and where to go on from.
 * @param {(items: Json[]) => Child} draw
 */
export async function paged(fetchPage, draw) {
  const [element, notice] = [html("div"), noticeBoard()];
  /** @param {Json[]} above @param {Json} from */
  const show = async (above, from) => {
    const [items, next] = await fetchPage(from);
    const all = [...above, ...items];
    const onclick = once(notice, () => show(all, next));
    fill(element, draw(all), notice, next !== null && html("button", { onclick }, "Show more"));
  };
  await show([], undefined);
  return element;
}

/** @param {"match" | "player" | "tournament" | "label"} kind @param {string} id */
export function routeTo(kind, id) {
  return `#/console/${kind}/${encodeURIComponent(id)}`;
}

/** @param {"match" | "player" | "tournament" | "label"} kind @param {string} id */
export function link(kind, id) {
  return html("a", { href: routeTo(kind, id) }, html("bdi", {}, id));
}

/** @param {number} millis */
export function when(millis) {
  const date = new Date(millis);
  return date.getTime() ? `${date.toISOString().slice(0, 19).replace("T", " ")} UTC` : "never";
}

/** @param {Pick<Summary, "status" | "result" | "paused" | "voided" | "private">} match */
export function standing({ status, result, paused, voided, private: isPrivate }) {
  const notes = [
    result && result.reason !== status && ending(result.reason),
    paused && "paused",
    voided && "void",
  ];
  return [titled(status), ...notes, isPrivate && "private"].filter(Boolean).join(", ");
}

/** @param {string | null | undefined} player @param {string | null | undefined} bot */
export function sitter(player, bot) {
  return player ? link("player", player) : bot ? `Bot (${bot})` : "Anonymous";
}

/** @param {Summary[]} matches @param {string} none */
export function matchTable(matches, none) {
  const rows = matches.map((each) => [
    link("match", each.match),
    titled(each.game),
    each.players.map((player, seat) => [seat > 0 && ", ", sitter(player, each.bots[seat])]),
    standing(each),
    when(each.created ?? 0),
  ]);
  return table(["Match", "Game", "Players", "Status", "Created"], rows, none);
}

/** @param {string} title @param {Json} filters Those of `ListMatches`. */
export function matchList(title, filters) {
  /** @param {string} cursor @returns {Promise<[Json[], Json]>} */
  const fetchPage = async (cursor) => {
    const { matches, next } = await ask("ListMatches", { ...filters, cursor });
    return [matches, next];
  };
  return loading(title, () => paged(fetchPage, (all) => matchTable(all, "No match was found.")));
}
