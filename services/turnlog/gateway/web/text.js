/** Putting things into words. */

/** @param {string} name */
export function titled(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** In the largest unit that gives a whole number. @param {number} seconds */
export function duration(seconds) {
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, each]) => seconds % each === 0) ?? ["second", 1];
  return counted(seconds / size, unit);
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

export const VOID = "Void: the host has struck out this result, and it counts for nothing.";

/** The endings that any match can have, where the reason's own name would not do. */
export const ENDINGS = new Map([
  ["adjudicated", "decided by the host"],
  ["unplayed", "a player never made a first move"],
  ["timeout", "out of time"],
  ["too_long", "the match reached its longest length"],
  ["expired", "nobody came, or everyone left"],
]);

/** Why a match ended. @param {string} reason */
export function ending(reason) {
  return ENDINGS.get(reason) ?? reason.replaceAll("_", " ");
}

/** The seats that rank first, and whether they are opponents who have drawn. @param {Result} result */
export function leaders({ ranks, teams }) {
  const first = (ranks ?? []).flatMap((rank, seat) => (rank === 1 ? [seat] : []));
  return { first, drew: new Set(first.map((seat) => teams?.[seat] ?? seat)).size > 1 };
}

export const PROVISIONAL_MATCHES = 10;

/**
 * A rating as players see it. It starts at 1000, and a gap means about what it does in chess.
 * A question mark follows it while it is provisional.
 * @param {{rating: number, matches: number}} row One of `GET /api/ratings`.
 */
export function shownRating({ rating, matches }) {
  return `${ratingPoints(rating)}${matches < PROVISIONAL_MATCHES ? "?" : ""}`;
}

/** The API's figure on the players' scale. @param {number} rating */
export function ratingPoints(rating) {
  return Math.round(1000 + 30 * rating);
}

/** The bots that every game has, weakest first. */
const STRENGTHS = new Map([
  ["random", "easy"],
  ["greedy", "medium"],
  ["search", "hard"],
]);

/** A bot by its strength. One from another package goes by its own name. @param {string} bot */
export function botName(bot) {
  return `Bot (${STRENGTHS.get(bot) ?? bot.replaceAll("_", " ")})`;
}
