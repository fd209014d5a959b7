/** What a match's page calls the seats that have no player's name, where the gateway numbers them. */

import { withGuests } from "../dom.js";
import { isGuest } from "../player/identity.js";
import { kept, mySeats } from "../seats.js";
import { botName } from "../text.js";

export const YOU = "You";

const NUMBERED = /\b(?:Seat|[\w.-]+ bot) (\d+)\b(?! \(guest\))/g;
const IRREGULAR = new Map([
  ["is", "are"],
  ["has", "have"],
  ["was", "were"],
  ["as", "as"],
]);

/** The seats' names, and a function that puts them into the gateway's sentences.
 * @param {string} match @param {Pick<Update, "names" | "state">} sent */
export function naming(match, { names, state: { seats } }) {
  const [typed, own] = [kept(match).names, mySeats(match)];
  const called = seats.map(({ player, bot }, seat) => {
    if (player) return null;
    const hasTwin = seats.some((each, other) => other !== seat && each.bot === bot);
    if (bot) return hasTwin ? `${botName(bot)} ${seat + 1}` : botName(bot);
    return typed[seat] ?? (own.length === 1 && own[0] === seat ? YOU : `Player ${seat + 1}`);
  });
  /** @param {string} text */
  const plainly = (text) => text.replace(NUMBERED, (whole, seat) => called[seat] ?? whole);
  /** @param {string} text */
  const rename = (text) => plainly(called.includes(YOU) ? toYou(text, called.indexOf(YOU)) : text);
  const guests = seats.map(({ player }) => isGuest(player));
  return { names: withGuests(names.map(plainly), guests), rename };
}

/** Turns what is said of a seat into the second person. @param {string} text @param {number} seat */
export function toYou(text, seat) {
  const name = String.raw`\bSeat ${seat}\b(?! \(guest\))`;
  const second = (/** @type {string} */ verb) =>
    IRREGULAR.get(verb) ?? verb.replace(/ies$/, "y").replace(/(?<=ss|sh|ch|x|o)es$|s$/, "");
  return text
    .replace(RegExp(`\\bthe (turn|colour) of (${name})`, "g"), "$2's $1")
    .replace(RegExp(`(?<=^${name} [^.:]*, and )[a-z]+s\\b`, "g"), second)
    .replace(RegExp(`(?<=${name} )[a-z]+s\\b`, "g"), second)
    .replace(RegExp(`${name}('s)?`, "g"), (_, owns, at, whole) => {
      const opens = /(^|[.!?] )$/.test(whole.slice(0, at));
      return `${opens ? "Y" : "y"}ou${owns ? "r" : ""}`;
    });
}
