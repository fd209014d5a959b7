/** The small parts that several pages share. */

import { Refused } from "./api.js";
import { fill, html } from "./dom.js";
import { forPlayers } from "./text.js";

/** A place for an error, which screen readers announce. */
export function noticeBoard() {
  return html("p", { class: "notice", role: "alert" });
}

/** An error in a player's words. The support desk is given the gateway's own. @param {unknown} error */
export function messageOf(error) {
  const isForStaff = location.hash.startsWith("#/console");
  if (error instanceof Refused && !isForStaff) return forPlayers(error.message);
  return error instanceof Error ? error.message : `${error}`;
}

/**
 * Wraps the handler of a button that calls the gateway. It does not run again while it is
 * running, and its failure is shown in `notice`.
 * @param {HTMLElement} notice @param {() => Promise<unknown>} work
 */
export function once(notice, work) {
  return async (/** @type {Event} */ event) => {
    event.preventDefault();
    const control = /** @type {Element} */ (event.currentTarget);
    if (control.ariaBusy) return;
    control.ariaBusy = "true";
    fill(notice);
    try {
      await work();
    } catch (error) {
      fill(notice, messageOf(error)).scrollIntoView({ block: "nearest" });
    }
    control.ariaBusy = null;
  };
}

/** Asks before a step that cannot be undone. The focus starts on the safe answer.
 * @param {string} question @param {string} yes @param {Child} [details]
 * @returns {Promise<boolean>} */
export function confirmed(question, yes, details) {
  const dialog = html(
    "dialog",
    { class: "panel", "aria-label": question },
    html("p", {}, question),
    details,
    html(
      "div",
      { class: "fields" },
      html("button", { autofocus: true, onclick: () => dialog.close() }, "Go back"),
      html("button", { class: "primary", onclick: () => dialog.close("yes") }, yes),
    ),
  );
  document.querySelector(".page")?.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    }),
  );
}

/** Copies a field's text. Where the browser forbids that, the text is left selected.
 * @param {HTMLInputElement | HTMLTextAreaElement} field @param {string} label */
export function copier(field, label) {
  const copy = async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      fill(button, "Copied");
    } catch {
      fill(button, "Selected: now copy it");
    }
  };
  const reset = () => fill(button, label);
  const button = html("button", { type: "button", onclick: copy, onblur: reset }, label);
  return button;
}

/** A link into this app, to be copied. @param {string} label @param {string} route */
export function linkToCopy(label, route) {
  const value = new URL(`#/${route}`, location.href).href;
  const link = html("input", { readonly: true, value, onfocus: () => link.select() });
  return html(
    "div",
    { class: "invitation fields" },
    html("label", {}, html("span", {}, label), link),
    copier(link, "Copy the link"),
  );
}

/** @param {string} title @param {Child[]} children */
export function panel(title, ...children) {
  return html("section", { class: "panel" }, html("h2", {}, title), children);
}

/** @param {Child[]} items @param {string} [classes] */
export function list(items, classes) {
  return html(
    "ul",
    { class: classes },
    items.map((item) => html("li", {}, item)),
  );
}

/** Names the page in the browser's tab. @param {(string | false)[]} parts */
export function entitle(...parts) {
  document.title = [...parts, "turnlog"].filter(Boolean).join(" · ");
}

/** A link to a rule. It opens beside the match, which stays as it is.
 * @param {string} game @param {string} rule */
export function ruleLink(game, rule) {
  const href = `#/learn/${game}/${encodeURIComponent(rule)}`;
  return html("a", { href, target: "_blank" }, `rule ${rule}`);
}
