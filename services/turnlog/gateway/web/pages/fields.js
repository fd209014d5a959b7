/** Form fields made from what the gateway says of a game, so that a new game needs none written. */

import { html } from "../dom.js";
import { savedLists } from "../storage.js";
import { titled } from "../text.js";

/** @typedef {{element: HTMLElement, read(): Json}} Field */

/** @param {string} label @param {Json[][]} choices Pairs of words and a value.
 * @param {Json} [usual] @returns {Field} */
export function choice(label, choices, usual) {
  const options = choices.map(([text, value]) =>
    html("option", { selected: value === usual }, text),
  );
  const select = html("select", { "aria-label": label }, options);
  const element = html("label", {}, html("span", {}, label), select);
  return { element, read: () => choices[select.selectedIndex][1] };
}

/** @param {string} label @param {boolean} checked @returns {Field} */
export function toggle(label, checked) {
  const input = html("input", { type: "checkbox", checked });
  return { element: html("label", { class: "toggle" }, input, label), read: () => input.checked };
}

/** A line of text or a number, which reads as undefined while it is empty.
 * @param {string} label @param {Record<string, Json>} [attributes] @returns {Field} */
export function typed(label, attributes = {}) {
  const input = html("input", attributes);
  const value = () => (input.type === "number" ? input.valueAsNumber : input.value.trim());
  const read = () => (input.value.trim() ? value() : undefined);
  return { element: html("label", {}, html("span", {}, label), input), read };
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

/** @param {string} name @param {Json} schema @param {Json} given @returns {Field} */
function option(name, schema, given) {
  const label = titled(name);
  const usual = given === undefined ? schema.default : given;
  const kinds = kindsOf(schema);
  if (schema.type === "boolean") return toggle(label, usual);
  if (kinds.every((kind) => kind.enum || kind.type === "null")) {
    const values = kinds.flatMap((kind) => kind.enum ?? [null]);
    const choices = values.map((value) => [`${value ?? "None"}`, value]);
    return choice(label, choices, usual);
  }
  const type = allows(schema, "integer") ? "number" : "text";
  return typed(label, { type, value: given, placeholder: `${schema.default ?? "Usual"}` });
}

/** @param {GameInfo} game @param {Json} [given] */
export function optionFields(game, given = {}) {
  return group(
    propertiesOf(game.options).map(([key, each]) => [key, option(key, each, given[key])]),
  );
}

/** The field of a seat that takes a list as text, such as `deck`, if any. @param {GameInfo} game */
export function buildable(game) {
  const isList = (/** @type {Json} */ each) => allows(each, "string") && allows(each, "array");
  return propertiesOf(game.seat).find(([, each]) => isList(each))?.[0];
}

/** All that a seat brings but its list. @param {GameInfo} game @param {Json} [given] */
export function extraFields(game, given = {}) {
  const extras = propertiesOf(game.seat).filter(([, each]) => !allows(each, "array"));
  return group(
    extras.map(([name, schema]) => {
      const ready = game.ready[name]?.map((value) => [value, value]);
      const chosen = ready && choice(titled(name), [["Usual", undefined], ...ready], given[name]);
      return [name, chosen ?? option(name, schema, given[name])];
    }),
  );
}

/** What a seat brings: a ready or a saved list, and anything else that the game asks.
 * @param {GameInfo} game @returns {Field} */
export function seatFields(game) {
  const extras = extraFields(game);
  const field = buildable(game);
  if (!field) return extras;
  const list = choice(titled(field), [
    ["Any", {}],
    ...[...savedLists(game.name)].map(([name, { brings }]) => [`Mine: ${name}`, brings]),
    ...(game.ready[field] ?? []).map((name) => [name, { [field]: name }]),
  ]);
  extras.element.prepend(list.element);
  return { element: extras.element, read: () => ({ ...list.read(), ...extras.read() }) };
}
