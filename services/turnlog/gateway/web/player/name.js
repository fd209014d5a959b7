/** Asking for a name. With it, a visitor becomes a guest, and a player changes theirs. */

import { html } from "../dom.js";
import { typed } from "../pages/fields.js";
import { noticeBoard, once } from "../widgets.js";
import { instruct, namesOf, player, playerName } from "./identity.js";
import { becomeGuest, heldGuests, signIn } from "./session.js";

/** @param {string | null} current @param {string} label @param {() => unknown} done */
export function nameForm(current, label, done) {
  const name = typed("Your name", { value: current, maxlength: 256, required: true });
  const notice = noticeBoard();
  const onsubmit = once(notice, async () => {
    const wanted = { name: name.read() ?? "" };
    if (player()) await instruct({ type: "RegisterPlayer", ...wanted });
    else await becomeGuest(wanted.name);
    await done();
  });
  const submit = html("button", { class: "primary" }, label);
  return html("form", { onsubmit }, html("div", { class: "fields" }, name.element, submit), notice);
}

/** A button for each guest who gave way to another player here, and never signed out. */
export async function returningGuests() {
  const guests = (await heldGuests()).filter((guest) => guest.player !== player()?.id);
  const called = await namesOf(guests.map((guest) => guest.player));
  const notice = noticeBoard();
  const buttons = guests.map(({ player: id, token }) => {
    const onclick = once(notice, () => signIn(token));
    return html("button", { onclick }, "Continue as ", playerName(id, called.get(id)));
  });
  return guests.length > 0 && [html("div", { class: "fields" }, buttons), notice];
}
