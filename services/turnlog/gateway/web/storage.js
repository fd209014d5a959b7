/** What this browser keeps between visits, as JSON under keys that start with `turnlog:`. */

/** @template {object} T @param {string} key @param {T} blank @returns {T} */
export function stored(key, blank) {
  return { ...blank, ...JSON.parse(localStorage.getItem(`turnlog:${key}`) ?? "{}") };
}

/** @template {object} T @param {string} key @param {T} blank @param {(value: T) => void} change */
export function amend(key, blank, change) {
  const value = stored(key, blank);
  change(value);
  localStorage.setItem(`turnlog:${key}`, JSON.stringify(value));
}

/** `pace` multiplies the time for which each move stays on the table. */
const USUAL = { pace: 1, answersForced: false, warnsOfWaste: true };

export function preferences() {
  return stored("preferences", USUAL);
}

/** @param {Partial<typeof USUAL>} changes */
export function prefer(changes) {
  amend("preferences", USUAL, (value) => Object.assign(value, changes));
}

/** The decks or armies that were saved in the builder, by name.
 * @param {string} game @returns {Map<string, SavedList>} */
export function savedLists(game) {
  return new Map(stored(`lists:${game}`, { entries: [] }).entries);
}

/** @param {string} game @param {(lists: Map<string, SavedList>) => void} change */
export function changeLists(game, change) {
  const lists = savedLists(game);
  change(lists);
  amend(`lists:${game}`, {}, (value) => Object.assign(value, { entries: [...lists] }));
}
