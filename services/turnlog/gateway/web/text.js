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

/** A time in the player's own zone. @param {number} at In epoch milliseconds. */
export function moment(at) {
  return new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** @param {Json} clock */
export function clockInWords({ move_seconds: move, bank_seconds: bank, increment_seconds: more }) {
  const each = bank && `${duration(bank)}${more ? `, and ${more} s a move` : ""}`;
  return [each, move && `${duration(move)} for each move`].filter(Boolean).join("; ");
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
  ["agreed", "by agreement"],
  ["unplayed", "a player never made a first move"],
  ["resigned", "by resignation"],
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

/** A field's path at the start of a fault, as in `seats[0].deck.line 3: `. */
const PLACE = /(^|; |\. )((?:[a-z_]+|\$)(?:\[\d+\]|\.[a-z_]+(?: \d+)?)*): /g;

const TOKENS = new Map([
  ["player", "Your sign-in"],
  ["invitation", "This invitation"],
]);

/** The gateway's words for a fault, without the paths, tokens and types that are for developers.
 * @param {string} message */
export function forPlayers(message) {
  return message
    .replace(/ - at `\$[^`]*`/g, "")
    .replace(/Expected `\w+` of length <= (\d+)/g, "is too long, and $1 is the most")
    .replace(/Expected `\w+` of length >= 1\b/g, "is needed")
    .replace(/Expected `\w+` >= (\S+)/g, "must be at least $1")
    .replace(/Expected `\w+` <= (\S+)/g, "must be at most $1")
    .replace(/Expected `int[^;]*/g, "must be a whole number")
    .replace(/(Expected `|Invalid enum value|Object (missing|contains) )[^;]*/g, "is not valid")
    .replace(/ \(([A-Z]\d+)\)(?=$|[;.])/g, " (rule $1)")
    .replace(/ A new player token needs.*/, "")
    .replace(/(?:The|This) (\w+) token ([^.]*)/, (_, kind, fault) => {
      const why = fault.match(/has expired|has been revoked.*/)?.[0] ?? "is not valid";
      return `${TOKENS.get(kind) ?? "Your pass to this match"} ${why}`;
    })
    .replace(PLACE, (whole, before, path, at, text) => {
      const isSentence = /^(has|is|are|must|mixes|costs) /.test(text.slice(at + whole.length));
      return `${before && ". "}${placeInWords(path)}${isSentence ? "" : ":"} `;
    })
    .replace(/^(?=(is|must) )/, "That ");
}

/** @param {string} path */
function placeInWords(path) {
  const seat = path.match(/^seats\[(\d+)\]/)?.[1];
  const [field = "choice", line] =
    path.replace(/^(seats\[\d+\]|options|brings|command|\$)(\.|$)/, "").match(/[a-z_]+( \d+)?/g) ??
    [];
  const whose = seat ? `Player ${Number(seat) + 1}'s` : "The";
  const place = `${whose} ${field.replaceAll("_", " ")}`;
  return line?.startsWith("line ") ? `${place}, ${line}` : place;
}
