/** What this browser keeps between visits, as JSON under keys that start with `turnlog:`. */

const PREFIX = "turnlog:";
const MAX_ENDED_MATCHES = 200;

/** The tab's own storage comes first. It also has what did not fit in `localStorage`.
 * @param {string} key */
export function read(key) {
  return sessionStorage.getItem(PREFIX + key) ?? localStorage.getItem(PREFIX + key);
}

/** Makes room if it must. Returns false if there is none, and the text lasts only with the tab.
 * @param {string} key @param {string} text */
export function write(key, text) {
  if (isSuperseded()) return false;
  for (const room = makeRoom(); ; ) {
    try {
      localStorage.setItem(PREFIX + key, text);
      sessionStorage.removeItem(PREFIX + key);
      return true;
    } catch {
      if (!room.next().done) continue;
      sessionStorage.setItem(PREFIX + key, text);
      return false;
    }
  }
}

/** The same, but this tab goes on reading its own text whatever other tabs write.
 * @param {string} key @param {string} text */
export function writeForTab(key, text) {
  if (write(key, text)) sessionStorage.setItem(PREFIX + key, text);
}

/** @param {string} key */
export function remove(key) {
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(PREFIX + key);
}

/** @param {string} start */
export function keysFrom(start) {
  return [...new Set([localStorage, sessionStorage].flatMap(Object.keys))]
    .filter((key) => key.startsWith(PREFIX + start))
    .map((key) => key.slice(PREFIX.length));
}

/** @template {object} T @param {string} key @param {T} blank @returns {T} */
export function stored(key, blank) {
  return { ...blank, ...JSON.parse(read(key) ?? "{}") };
}

/** @template {object} T @param {string} key @param {T} blank @param {(value: T) => void} change */
export function amend(key, blank, change) {
  const value = stored(key, blank);
  change(value);
  return write(key, JSON.stringify(value));
}

/** The keys of the matches that are over, newest first. */
function endedMatches() {
  return keysFrom("match:")
    .map((key) => ({ key, ...stored(key, /** @type {Partial<Kept>} */ ({})) }))
    .filter(({ ended, summary }) => ended || summary?.result)
    .sort((one, other) => (other.at ?? 0) - (one.at ?? 0))
    .map(({ key }) => key);
}

export function pruneMatches() {
  endedMatches().slice(MAX_ENDED_MATCHES).forEach(remove);
}

/**
 * Frees a little at each step: first the ended matches, oldest first, and then each running match's
 * receipts but the last, which covers the others. It never touches a running match's tokens.
 */
function* makeRoom() {
  for (const key of endedMatches().reverse()) yield remove(key);
  for (const key of keysFrom("match:")) {
    const record = JSON.parse(localStorage.getItem(PREFIX + key) ?? "{}");
    const receipts = Object.entries(record.receipts ?? {});
    if (receipts.length < 2) continue;
    record.receipts = Object.fromEntries(receipts.slice(-1));
    yield localStorage.setItem(PREFIX + key, JSON.stringify(record));
  }
}

/**
 * A sitting is one person's time at this browser. It ends when they sign out, or another signs in.
 * This is the one to which the page belongs. @type {string | null | undefined}
 */
let sitting;

/** Drops what the tab holds from an earlier sitting, such as an unanswered move or join. */
export function joinSitting() {
  sitting = read("sitting");
  const mark = `${PREFIX}tab-sitting`;
  const last = sessionStorage.getItem(mark);
  if (last !== null && last !== `${sitting}`)
    for (const key of Object.keys(sessionStorage))
      if (/^turnlog:(?!sitting|locker:)/.test(key)) sessionStorage.removeItem(key);
  sessionStorage.setItem(mark, `${sitting}`);
}

/** Whether this page is left over from an earlier sitting. Such a page can store nothing. */
export function isSuperseded() {
  return read("sitting") !== sitting;
}

/** Deletes the player and their matches, and supersedes every open page, this one included.
 * @param {string} id @param {Record<string, string | undefined>} texts What it starts with. */
export function beginSitting(id, texts) {
  if (isSuperseded()) return;
  ["player", "id", "key", ...keysFrom("match:")].forEach(remove);
  write("sitting", id);
  joinSitting();
  for (const [key, text] of Object.entries(texts)) text ? write(key, text) : remove(key);
  sitting = undefined;
}

/** `pace` multiplies the time for which each move stays on the table. */
const USUAL = { pace: 1, answersForced: true, warnsOfWaste: true, sounds: true };

export function preferences() {
  return stored("preferences", USUAL);
}

/** @param {Partial<typeof USUAL>} changes */
export function prefer(changes) {
  amend("preferences", USUAL, (value) => Object.assign(value, changes));
}
