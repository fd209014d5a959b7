/** A player's collection in one game: what they have just earned, and swapping it into a deck. */

import { call } from "../api.js";
import { fill, html } from "../dom.js";
import { choice } from "../pages/fields.js";
import { anyToken } from "../seats.js";
import { tableFor } from "../stage/loading.js";
import { counted, moment, titled } from "../text.js";
import { entitle, noticeBoard, once, panel } from "../widgets.js";
import { instruct, ownView } from "./identity.js";

/** The waits before each look for a reward, which is granted a moment after the end. */
const LOOKS_MS = [0, 300, 1000, 3000, 8000];

/** @param {Collection} collection */
export function progress({ level, experience, next_level_at: next, cards, daily_limit: limit }) {
  const ahead = next === null ? "" : ` The next level comes at ${next}.`;
  const sums = `${counted(cards.length, "card")} and ${experience} experience`;
  return html("p", {}, `Level ${level}, with ${sums}.${ahead} `, limit && limitInWords(limit));
}

/** @param {TableModule} module @param {Json} card */
function shown(module, card) {
  return (
    module.collectible?.(card) ?? { picture: card.name ?? card.id, text: JSON.stringify(card) }
  );
}

/** What an ended match has earned the player, if anything. Only the last reward is known, so the
 * daily limit is given as the reason for none only if the match has just ended.
 * @param {string} match @param {string} game @param {boolean} hasJustEnded @returns {Promise<Child>} */
export async function earnings(match, game, hasJustEnded) {
  const module = await tableFor(game);
  let limit;
  for (const wait of LOOKS_MS) {
    await new Promise((resolve) => setTimeout(resolve, wait));
    /** @type {Collection | undefined} */
    const collection = (await ownView())[game];
    if (!collection) return null;
    limit = hasJustEnded && collection.daily_limit;
    if (collection.last_reward?.match !== match) {
      if (limit && (await isAgainstNobody(match))) break;
      continue;
    }
    const { experience, cards } = collection.last_reward;
    const won = cards.map((card) => shown(module, card));
    const also = won.map(({ text }) => ` and a new card: ${text}`).join("");
    const link = html("a", { href: `#/collection/${game}` }, "Swap it into your deck");
    return [
      won.map(({ picture }) => html("div", { class: "prize" }, picture)),
      html("p", {}, `You earn ${experience} experience${also}. `, won.length > 0 && link),
    ];
  }
  return limit && html("p", {}, limitInWords(limit));
}

/** Whether no other seat has a named player, so that the daily limit is sure to apply.
 * @param {string} match */
async function isAgainstNobody(match) {
  const { seats } = await call(`matches/${match}`, null, anyToken(match));
  return seats.filter((/** @type {Json} */ seat) => seat.player).length < 2;
}

/** @param {NonNullable<Collection["daily_limit"]>} limit */
function limitInWords({ matches, until }) {
  const again = matches ? ` You have had them all, and can earn again from ${moment(until)}.` : "";
  return `Matches against bots, or friends who have not signed in, give ${counted(matches, "reward")} a day.${again}`;
}

/** The deck that the last reward was won with, if the match's options name it.
 * @param {Collection} collection */
async function winningDeck({ last_reward: reward, decks }) {
  if (!reward) return;
  const asking = call(`matches/${reward.match}?since=0&until=1`, null, anyToken(reward.match));
  const options = (await asking.catch(() => null))?.events[0].options ?? {};
  return Object.keys(decks).find((mode) => Object.values(options).includes(mode));
}

/** @param {HTMLElement} page @param {string} game */
export async function collectionPage(page, game) {
  entitle(`Your ${titled(game)} cards`);
  const [module, view] = await Promise.all([tableFor(game), ownView()]);
  /** @type {Collection} */
  let collection = view[game];
  const why = view.name ? "This game has none to collect." : "Choose a name in Profile.";
  if (!collection?.cards) throw new Error(`You have no ${game} cards. ${why}`);
  const earned = collection.last_reward?.cards.map(({ id }) => id) ?? [];
  /** The spare card that is to go in. */
  let incoming = earned.at(0);
  const modes = Object.keys(collection.decks).map((name) => [name, name]);
  const mode = choice("Deck", modes, await winningDeck(collection));
  const [shelves, notice] = [html("div", { class: "shelves" }), noticeBoard()];
  const status = html("p", { class: "total", role: "status" });

  /** @param {string} id */
  const pick = (id) => {
    incoming = id;
    draw(id);
  };
  /** @param {string} outgoing */
  const swap = async (outgoing) => {
    if (!incoming) throw new Error("First pick a spare card to take its place.");
    // Another tab or device may have changed the deck since this page drew it.
    collection = (await ownView())[game];
    const deck = collection.decks[mode.read()];
    if (!deck.includes(outgoing) || deck.includes(incoming)) {
      draw();
      throw new Error("The deck was changed elsewhere, so nothing was swapped. This is it now.");
    }
    const cards = deck.map((id) => (id === outgoing ? incoming : id));
    collection = (await instruct({ type: "SetDeck", game, mode: mode.read(), cards }))[game];
    const swapped = incoming;
    incoming = undefined;
    draw(swapped);
    status.prepend(`Swapped and saved in your ${mode.read()} deck. `);
  };
  /** @param {Json} card @param {boolean} isSpare */
  const button = (card, isSpare) => {
    const { picture, text } = shown(module, card);
    const onclick = isSpare ? () => pick(card.id) : once(notice, () => swap(card.id));
    const pressed = isSpare && `${card.id === incoming}`;
    return html(
      "button",
      { "data-card": card.id, "aria-pressed": pressed, onclick },
      picture,
      html("small", {}, text),
      earned.includes(card.id) && html("b", { class: "tag" }, "new"),
    );
  };
  /** @param {string} [focused] */
  function draw(focused) {
    const deck = collection.decks[mode.read()];
    if (incoming && deck.includes(incoming)) incoming = undefined;
    /** @param {string} title @param {boolean} isSpare */
    const shelf = (title, isSpare) => {
      const cards = collection.cards.filter(({ id }) => deck.includes(id) !== isSpare).reverse();
      const buttons = cards.map((card) => button(card, isSpare));
      return panel(`${title} (${cards.length})`, html("div", { class: "shelf" }, buttons));
    };
    fill(shelves, shelf("Spare cards", true), shelf("In the deck", false));
    fill(status, incoming ? "Now pick the card that it replaces." : "Pick a spare card to put in.");
    fill(notice);
    [...shelves.querySelectorAll("button")].find((each) => each.dataset.card === focused)?.focus();
  }
  mode.element.addEventListener("change", () => draw());
  draw();
  const heading = html("h1", {}, `Your ${titled(game)} cards`);
  const fields = html("div", { class: "fields" }, mode.element);
  fill(page, heading, progress(collection), fields, status, notice, shelves);
}
