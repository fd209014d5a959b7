/** Putting things into words. */

/** @param {string} name */
export function titled(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Each different name with its number of copies. @param {string[]} names */
export function tally(names) {
  /** @type {Map<string, number>} */
  const copies = new Map();
  for (const name of names) copies.set(name, (copies.get(name) ?? 0) + 1);
  return [...copies];
}

/** Joins the parts with newlines, and leaves out the empty ones.
 * @param {(string | false | null | undefined)[]} parts */
export function lines(...parts) {
  return parts.filter(Boolean).join("\n");
}
