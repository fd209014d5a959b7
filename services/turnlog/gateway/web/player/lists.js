/**
 * The decks and armies that were saved in the builder. A player's are kept with the player, and
 * this page holds them only in memory. The browser keeps those that were saved with no name.
 */

import { isRefusal, Refused } from "../api.js";
import { keysFrom, stored, write } from "../storage.js";
import { instruct, ownView, player } from "./identity.js";

const MOST_NAMESAKES = 9;

/** The player's, as the gateway last gave them. @type {NonNullable<OwnView["lists"]>} */
let own = [];
/** The browser's lists that this page has failed to copy, and does not try again. */
const refused = new Set();

/** Fetches the player's lists, and copies the browser's up. If it fails, those at hand will do. */
export async function loadLists() {
  if (!player()) return;
  try {
    own = (await ownView()).lists ?? [];
    for (const game of keysFrom("lists:").map((key) => key.slice("lists:".length)))
      for (const [name, list] of uncopied(game)) await copyUp(game, name, list);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
  }
}

/** By name. @param {string} game @returns {Map<string, SavedList>} */
export function savedLists(game) {
  if (!player()) return browsers(game);
  const lists = new Map(uncopied(game));
  for (const { name, brings, options } of own.filter((each) => each.game === game))
    lists.set(name, { brings, options });
  return lists;
}

/** Saves a list, or with null deletes it.
 * @param {string} game @param {string} name @param {SavedList | null} list */
export async function keepList(game, name, list) {
  if (!player()) return keepInBrowser(game, name, list);
  const replaces = own.find((each) => each.game === game && each.name === name)?.version ?? 0;
  try {
    await change({ type: list ? "SaveList" : "DeleteList", game, name, replaces, ...list });
  } catch (error) {
    if (!isRefusal(error, "stale")) throw error;
    await loadLists();
    throw new Error(`“${name}” has just been saved somewhere else. Try again to replace that.`);
  }
  noteCopied(game, name);
}

/** @param {Json} command */
async function change(command) {
  own = (await instruct(command)).lists ?? [];
}

/** If the player has another list of this name, the browser's gets a number.
 * @param {string} game @param {string} name @param {SavedList} list */
async function copyUp(game, name, { brings, options }) {
  if (refused.has(`${game}/${name}`)) return;
  for (let number = 1; number <= MOST_NAMESAKES; number++) {
    const called = number === 1 ? name : `${name} (${number})`;
    try {
      await change({ type: "SaveList", game, name: called, replaces: 0, brings, options });
      return noteCopied(game, name);
    } catch (error) {
      if (!(error instanceof Refused) || error.passing) throw error;
      if (error.code !== "stale") break;
    }
  }
  refused.add(`${game}/${name}`);
}

/** The key of the browser's lists as they were when this player took them. @param {string} game */
function copiesKey(game) {
  return `copied-lists:${game}:${player()?.id}`;
}

/** @param {string} game */
function uncopied(game) {
  const copied = listsAt(copiesKey(game));
  return [...browsers(game)].filter(
    ([name, list]) => JSON.stringify(list) !== JSON.stringify(copied.get(name)),
  );
}

/** @param {string} game @param {string} name */
function noteCopied(game, name) {
  const list = browsers(game).get(name);
  if (list) put(copiesKey(game), name, list);
}

/** @param {string} game @param {string} name @param {SavedList | null} list */
function keepInBrowser(game, name, list) {
  if (!put(`lists:${game}`, name, list))
    throw new Error(
      "This browser's storage is full, so the list lasts only until this tab closes.",
    );
}

/** @param {string} game */
function browsers(game) {
  return listsAt(`lists:${game}`);
}

/** @param {string} key @returns {Map<string, SavedList>} */
function listsAt(key) {
  return new Map(stored(key, { entries: [] }).entries);
}

/** @param {string} key @param {string} name @param {SavedList | null} list */
function put(key, name, list) {
  const lists = listsAt(key);
  if (list) lists.set(name, list);
  else lists.delete(name);
  return write(key, JSON.stringify({ entries: [...lists] }));
}
