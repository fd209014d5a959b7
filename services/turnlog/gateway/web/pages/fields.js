/** Form fields made from what the gateway says of a game, so that a new game needs none written. */

import { html } from "../dom.js";
import { savedLists } from "../player/lists.js";
import { titled } from "../text.js";

/** @typedef {{element: HTMLElement, read(): Json, write(value: Json): void}} Field */

/** @param {string} label @param {Json[][]} choices Pairs of words and a value.
 * @param {Json} [usual] @returns {Field} */
export function choice(label, choices, usual) {
  const options = choices.map(([text, value]) =>
    html("option", { selected: value === usual }, text),
  );
  const select = html("select", { "aria-label": label }, options);
  const element = html("label", {}, html("span", {}, label), select);
  /** A value that is not on offer, as in a list that was saved long ago, is added. */
  const write = (/** @type {Json} */ wanted) => {
    if (wanted !== undefined && !choices.some(([, value]) => value === wanted)) {
      choices = [...choices, [wanted, wanted]];
      select.append(html("option", {}, wanted));
    }
    select.selectedIndex = Math.max(
      0,
      choices.findIndex(([, value]) => value === (wanted === undefined ? usual : wanted)),
    );
  };
  return { element, read: () => choices[select.selectedIndex][1], write };
}

/** @param {string} label @param {boolean} checked @returns {Field} */
export function toggle(label, checked) {
  const input = html("input", { type: "checkbox", checked });
  return {
    element: html("label", { class: "toggle" }, input, label),
    read: () => input.checked,
    write: (value) => (input.checked = value ?? checked),
  };
}

/** A line of text or a number, which reads as undefined while it is empty.
 * @param {string} label @param {Record<string, Json>} [attributes] @returns {Field} */
export function typed(label, attributes = {}) {
  const input = html("input", attributes);
  const value = () => (input.type === "number" ? input.valueAsNumber : input.value.trim());
  const read = () => (input.value.trim() ? value() : undefined);
  const element = html("label", {}, html("span", {}, label), input);
  return { element, read, write: (given) => (input.value = given ?? "") };
}

/** @param {[string, Field][]} fields @returns {Field} */
function group(fields) {
  const values = () => fields.map(([name, field]) => [name, field.read()]);
  return {
    element: html(
      "div",
      { class: "fields" },
      fields.map(([, field]) => field.element),
    ),
    read: () => Object.fromEntries(values().filter(([, value]) => value !== undefined)),
    write: (given) => {
      for (const [name, field] of fields) field.write(given?.[name]);
    },
  };
}

/** @param {Json} schema @returns {[string, Json][]} */
function propertiesOf(schema) {
  return Object.entries(schema.$defs[schema.$ref.split("/").pop()].properties);
}

/** The alternatives that a property allows. @param {Json} schema @returns {Json[]} */
function kindsOf(schema) {
  return schema.anyOf ?? [schema];
}

/** @param {Json} schema @param {string} type */
function allows(schema, type) {
  return kindsOf(schema).some((kind) => kind.type === type);
}

/** @param {string} name @param {Json} schema
 * @param {string[]} [names] The values that the pack has for it. @returns {Field} */
function option(name, schema, names) {
  const label = titled(name);
  const kinds = kindsOf(schema);
  if (names) return choice(label, [["Usual", undefined], ...names.map((each) => [each, each])]);
  if (schema.type === "boolean") return toggle(label, schema.default);
  if (kinds.every((kind) => kind.enum || kind.type === "null")) {
    const values = kinds.flatMap((kind) => kind.enum ?? [null]);
    const choices = values.map((value) => [`${value ?? "None"}`, value]);
    return choice(label, choices, schema.default);
  }
  const type = allows(schema, "integer") ? "number" : "text";
  return typed(label, { type, placeholder: `${schema.default ?? "Usual"}` });
}

/** @param {GameInfo} game @param {GameDetails["choices"]} [choices] */
export function optionFields(game, choices = {}) {
  return group(
    propertiesOf(game.options).map(([key, each]) => [key, option(key, each, choices[key])]),
  );
}

/** The field of a seat that takes a list as text, such as `deck`, if any. @param {GameInfo} game */
export function buildable(game) {
  const isList = (/** @type {Json} */ each) => allows(each, "string") && allows(each, "array");
  return propertiesOf(game.seat).find(([, each]) => isList(each))?.[0];
}

/** All that a seat brings but its list. @param {GameInfo} game */
export function extraFields(game) {
  const extras = propertiesOf(game.seat).filter(([, each]) => !allows(each, "array"));
  return group(extras.map(([name, each]) => [name, option(name, each, game.ready[name])]));
}

/**
 * What a seat brings: a ready or a saved list, and anything else that the game asks.
 * @param {GameInfo} game
 * @param {(options: Json) => void} [suit] It is given the options of a saved list that is chosen.
 */
export function seatFields(game, suit) {
  const extras = extraFields(game);
  const field = buildable(game);
  if (!field) return extras;
  const list = choice(titled(field), [
    ["Any", { brings: {} }],
    ...[...savedLists(game.name)].map(([name, saved]) => [`Mine: ${name}`, saved]),
    ...(game.ready[field] ?? []).map((name) => [name, { brings: { [field]: name } }]),
  ]);
  list.element.addEventListener("change", () => {
    const { brings, options } = list.read();
    extras.write(brings);
    if (options) suit?.(options);
  });
  extras.element.prepend(list.element);
  const read = () => ({ [field]: list.read().brings[field], ...extras.read() });
  return { element: extras.element, read };
}
