/** Form fields made from what the gateway says of a game, so that a new game needs none written. */

import { html } from "../dom.js";
import { titled } from "../text.js";

/** @typedef {{element: Element, read(): Json}} Field */

/** @param {string} label @param {[string, Json][]} choices @param {Json} [usual] @returns {Field} */
export function choice(label, choices, usual) {
  const options = choices.map(([text, value]) =>
    html("option", { selected: value === usual }, text),
  );
  const select = html("select", { "aria-label": label }, options);
  const element = html("label", {}, html("span", {}, label), select);
  return { element, read: () => choices[select.selectedIndex][1] };
}

/** @param {Record<string, Field>} fields @returns {Field} */
function group(fields) {
  const entries = Object.entries(fields);
  const values = () => entries.map(([name, field]) => [name, field.read()]);
  return {
    element: html(
      "div",
      { class: "fields" },
      entries.map(([, field]) => field.element),
    ),
    read: () => Object.fromEntries(values().filter(([, value]) => value !== undefined)),
  };
}

/** @param {string} name @param {Json} schema @returns {Field} */
function option(name, schema) {
  const label = titled(name);
  /** @type {Json[]} */
  const kinds = schema.anyOf ?? [schema];
  if (schema.type === "boolean")
    return choice(
      label,
      [
        ["Yes", true],
        ["No", false],
      ],
      schema.default,
    );
  if (kinds.every((kind) => kind.enum || kind.type === "null")) {
    const values = kinds.flatMap((kind) => kind.enum ?? [null]);
    return choice(
      label,
      values.map((value) => [`${value ?? "None"}`, value]),
      schema.default,
    );
  }
  const numeric = kinds.some((kind) => kind.type === "integer");
  const placeholder = `${schema.default ?? "Usual"}`;
  const input = html("input", { type: numeric ? "number" : "text", placeholder });
  const read = () => (input.value === "" ? undefined : numeric ? Number(input.value) : input.value);
  return { element: html("label", {}, html("span", {}, label), input), read };
}

/** @param {Json} game */
export function optionFields(game) {
  const schema = game.options.$defs[game.options.$ref.split("/").pop()];
  const properties = Object.entries(schema.properties);
  return group(Object.fromEntries(properties.map(([name, each]) => [name, option(name, each)])));
}

/** What a seat brings: a ready deck or army, or anything else that the game asks. @param {Json} game */
export function seatFields(game) {
  const schema = game.seat.$defs[game.seat.$ref.split("/").pop()];
  /** @type {Record<string, Field>} */
  const fields = {};
  for (const [name, each] of Object.entries(schema.properties)) {
    /** @type {Json[]} */
    const kinds = each.anyOf ?? [each];
    /** @type {[string, Json][] | undefined} */
    const ready = game.ready[name]?.map((/** @type {string} */ value) => [value, value]);
    if (ready) fields[name] = choice(titled(name), [["Any", undefined], ...ready]);
    else if (kinds.every((kind) => kind.type !== "array")) fields[name] = option(name, each);
  }
  return group(fields);
}
