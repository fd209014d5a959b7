/** The answers that a player fills in. What is typed outlasts the updates that come meanwhile. */

import { html } from "../dom.js";
import { titled } from "../text.js";

/** @typedef {import("../client/types.js").Form} Form */
/** @typedef {{element: HTMLElement, read(): Json}} Field */

export class Forms {
  /** @param {(command: Json, label: string) => void} give */
  constructor(give) {
    this.give = give;
    this.element = html("div", { class: "forms" });
    /** By the form's JSON. @type {Map<string, HTMLFormElement>} */
    this.drawn = new Map();
    /** @type {HTMLFormElement | null} */
    this.sent = null;
  }

  /** A form that has not changed is not touched, so it keeps the focus. @param {Form[]} forms */
  show(forms) {
    const wanted = new Map(forms.map((form) => [keyOf(form), form]));
    for (const [key, element] of this.drawn)
      if (!wanted.has(key) && this.drawn.delete(key)) element.remove();
    for (const [key, form] of wanted)
      if (!this.drawn.has(key)) this.drawn.set(key, this.element.appendChild(this.build(form)));
  }

  /** Empties the form whose answer was accepted. One that was refused can be corrected.
   * @param {boolean} ok */
  answered(ok) {
    if (ok) this.sent?.reset();
    this.sent = null;
  }

  /** @param {Form} form */
  build(form) {
    const fields = Object.entries(form.blanks).map(([name, blank]) => ({
      name,
      ...field(titled(name), blank),
    }));
    const { type, ...fixed } = fixedIn(form);
    const title = titled(type.replace(/(?<=.)(?=[A-Z])/g, " ").toLowerCase());
    const details = Object.entries(fixed).map(([name, value]) => `${name} ${value}`);
    const label = details.length ? `${title}: ${details.join(", ")}` : title;
    const element = html(
      "form",
      { class: "fields", "aria-label": label },
      fields.map((each) => each.element),
      html("button", { class: "primary" }, label),
    );
    element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.sent = element;
      const filled = Object.fromEntries(fields.map(({ name, read }) => [name, read()]));
      this.give({ ...fixedIn(form), ...filled }, label);
    });
    return element;
  }
}

/** @param {Form} form @returns {Json} */
function fixedIn({ example, blanks }) {
  return Object.fromEntries(Object.entries(example).filter(([name]) => !(name in blanks)));
}

/** Examples and samples are for bots, and may change while a player types. @param {Form} form */
function keyOf(form) {
  const blanks = Object.entries(form.blanks).map(([name, { samples, ...rest }]) => [name, rest]);
  return JSON.stringify([fixedIn(form), blanks]);
}

/** @param {string} name @param {Form["blanks"][string]} blank @returns {Field} */
function field(name, { type, least, most, of = [], labels = [] }) {
  const range = least === most ? `${least}` : `${least} to ${most}`;
  if (type === "Several") {
    const boxes = of.map(() => html("input", { type: "checkbox" }));
    const items = boxes.map((box, index) =>
      html("label", { class: "toggle" }, box, labels[index] ?? of[index]),
    );
    return {
      element: html("fieldset", {}, html("legend", {}, `${name}: choose ${range}`), items),
      read: () => of.filter((_, index) => boxes[index].checked),
    };
  }
  const isNumber = type === "Number";
  const input = isNumber
    ? html("input", { type: "number", min: least, max: most, required: true })
    : html("input", { type: "text", maxlength: most, required: least > 0, autocomplete: "off" });
  return {
    element: html(
      "label",
      {},
      html("span", {}, `${name} (${range}${isNumber ? "" : " characters"})`),
      input,
    ),
    read: () => (isNumber ? input.valueAsNumber : input.value),
  };
}
