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
export function naming(match, { names, state: { seats, events, legal } }) {
  const bots = seats.map(({ bot }) => bot);
  const called = seats.map(({ player }, seat) => (player ? null : seatName(match, bots, seat)));
  const you = called.indexOf(YOU);
  const chosen = names.filter((_, seat) => seats[seat].player);
  const rename = sparing([chosen, events, legal], (text) =>
    unnumbered(you < 0 ? text : toYou(text, you), called),
  );
  const shown = names.map((name, seat) => (seats[seat].player ? name : unnumbered(name, called)));
  const guests = seats.map(({ player }) => isGuest(player));
  return { names: withGuests(shown, guests), rename };
}

/**
 * The name of a seat that has no player's. A bot has a number only beside its twin.
 * @param {string} match @param {(string | null | undefined)[]} bots Each seat's.
 * @param {number} seat @param {number[]} own A seat that is the only one of these is "You".
 */
export function seatName(match, bots, seat, own = mySeats(match)) {
  const bot = bots[seat];
  const isYou = own.length === 1 && own[0] === seat;
  if (!bot) return kept(match).names[seat] ?? (isYou ? YOU : `Player ${seat + 1}`);
  const hasTwin = bots.indexOf(bot) !== bots.lastIndexOf(bot);
  return hasTwin ? `${botName(bot)} ${seat + 1}` : botName(bot);
}

/** @param {string} text @param {(string | null)[]} called Each seat's name, if it is to change. */
export function unnumbered(text, called) {
  return text.replace(NUMBERED, (whole, seat) => called[seat] ?? whole);
}

/**
 * Keeps `rewrite` off what players wrote. A sentence does not mark its quotations, so they are
 * found among the strings of the data that it tells of.
 * @param {Json} data @param {(text: string) => string} rewrite @returns {(text: string) => string}
 */
export function sparing(data, rewrite) {
  const quotations = stringsIn(data).filter((each) => each.match(NUMBERED));
  quotations.sort((one, other) => other.length - one.length);
  return (text) => {
    const masked = quotations.reduce((rest, each, at) => rest.replaceAll(each, `⟦${at}⟧`), text);
    return rewrite(masked).replace(/⟦(\d+)⟧/g, (whole, at) => quotations[at] ?? whole);
  };
}

/** @param {Json} data @returns {string[]} */
function stringsIn(data) {
  return typeof data === "string" ? [data] : Object.values(data ?? {}).flatMap(stringsIn);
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
