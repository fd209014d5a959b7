/** Asking for a name. With it, a visitor becomes a guest, and a player changes theirs. */

import { call } from "../api.js";
import { html } from "../dom.js";
import { typed } from "../pages/fields.js";
import { noticeBoard, once } from "../widgets.js";
import { instruct, player, rememberPlayer } from "./identity.js";

/** @param {string | null} current @param {string} label @param {() => unknown} done */
export function nameForm(current, label, done) {
  const name = typed("Your name", { value: current, maxlength: 40, required: true });
  const notice = noticeBoard();
  const onsubmit = once(notice, async () => {
    const wanted = { name: name.read() ?? "" };
    if (player()) await instruct({ type: "RegisterPlayer", ...wanted });
    else rememberPlayer((await call("guests", wanted)).token);
    await done();
  });
  const submit = html("button", { class: "primary" }, label);
  return html("form", { onsubmit }, html("div", { class: "fields" }, name.element, submit), notice);
}
