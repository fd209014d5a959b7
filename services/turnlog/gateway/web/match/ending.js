/** The end of a match: every place and score, what the player has gained, and any offer of a rematch. */

import { call, filtered } from "../api.js";
import { badge, fill, html } from "../dom.js";
import { earnings } from "../player/collection.js";
import { player } from "../player/identity.js";
import { anyToken, keep, kept } from "../seats.js";
import { counted, ratingPoints, shownRating } from "../text.js";
import { watchOffers } from "./rematch.js";

/** The waits before each look for the new rating, which comes a moment after the end. */
const LOOKS_MS = [300, 1000, 3000, 8000, 30_000];
const ENDINGS = { one: "st", two: "nd", few: "rd", other: "th", zero: "th", many: "th" };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

export class Ending {
  /** @param {string} match @param {HTMLElement} notice @param {() => boolean} hasLeft */
  constructor(match, notice, hasLeft) {
    this.match = match;
    this.notice = notice;
    this.hasLeft = hasLeft;
    /** The match's status when it was last shown. */
    this.status = "";
    this.places = html("div");
    this.rating = html("div", { class: "rating", role: "status" });
    this.earnings = html("div", { class: "earnings", role: "status" });
    this.offer = html("div", { class: "offer", role: "status" });
    this.outcome = html("div", {}, this.places, this.rating, this.earnings);
    this.element = html("div", {}, this.offer, this.outcome);
  }

  /** A rating or a reward that cannot be fetched now is still in the profile. @param {Update} update */
  show(update) {
    const { match } = this;
    const { result, seats, status, voided } = update.state;
    this.outcome.hidden = Boolean(voided);
    if (status === this.status) return;
    const wasRunning = this.status !== "";
    this.status = status;
    const isPlayer = seats.some((seat) => seat.player && seat.player === player()?.id);
    const mayBeRated = isPlayer && anyToken(match) && seats.every((seat) => seat.player);
    if (status === "playing" && mayBeRated) this.noteRating(update.game).catch(() => {});
    if (!result) return;
    fill(this.places, places(result, update.names));
    scrollTo(0, 0);
    watchOffers(this.offer, match, update, this.notice, this.hasLeft);
    if (mayBeRated) this.showRating(update.game).catch(() => {});
    if (isPlayer)
      earnings(match, update.game, wasRunning).then(
        (words) => fill(this.earnings, words),
        () => {},
      );
  }

  /** Returns a function that fetches the player's rating on this match's ladder. @param {string} game */
  async ladder(game) {
    const { match } = this;
    const { events } = await call(`matches/${match}?since=0&until=1`, null, anyToken(match));
    const path = filtered("ratings", { game, pool: events[0].pool, player: player()?.id });
    return async () => {
      const { rating = 0, matches = 0 } = (await call(path)).ratings[0] ?? {};
      return { rating, matches };
    };
  }

  /** @param {string} game */
  async noteRating(game) {
    if (kept(this.match).before) return;
    const before = await (await this.ladder(game))();
    if (!this.hasLeft()) keep(this.match, (record) => (record.before = before));
  }

  /** It is shown once, since later matches move the rating on. @param {string} game */
  async showRating(game) {
    const { before } = kept(this.match);
    if (!before) return;
    keep(this.match, (record) => delete record.before);
    const current = await this.ladder(game);
    for (const wait of LOOKS_MS) {
      await new Promise((resolve) => setTimeout(resolve, wait));
      if (this.hasLeft()) return;
      const now = await current();
      if (now.matches <= before.matches) continue;
      const change = ratingPoints(now.rating) - ratingPoints(before.rating);
      const moved = `${change < 0 ? "down" : "up"} ${Math.abs(change)} from ${shownRating(before)}`;
      const rating = html("strong", {}, shownRating(now));
      return void fill(this.rating, html("p", {}, "Your rating: ", rating, ` (${moved})`));
    }
  }
}

/** @param {Result} result @param {string[]} names */
function places({ ranks, scores }, names) {
  if (!ranks) return null;
  const order = [...ranks.keys()].sort((one, other) => ranks[one] - ranks[other]);
  const rows = order.map((seat) =>
    html(
      "li",
      {},
      html("strong", {}, `${ranks[seat]}${ENDINGS[ORDINALS.select(ranks[seat])]}`),
      badge(seat, names),
      scores && html("span", {}, counted(scores[seat], "point")),
    ),
  );
  return html("ol", { class: "places panel", "aria-label": "Places" }, rows);
}
