/** A tournament's terms and progress, in words. */

import { titled } from "../text.js";

/** @param {TournamentFacts} tournament */
export function terms({ game, format, best_of, pool }) {
  const parts = [titled(game), titled(format), best_of > 1 && `Best of ${best_of}`];
  return [...parts, pool && `Pool ${pool}`].filter(Boolean).join(" · ");
}

/** @param {TournamentFacts} tournament */
export function progress(tournament) {
  const { status, paused, round, rounds, starts_at } = tournament;
  if (status === "finished" || status === "aborted") return titled(status);
  if (status === "open") {
    const style = /** @type {const} */ ({ dateStyle: "medium", timeStyle: "short" });
    const start = starts_at && new Date(starts_at).toLocaleString(undefined, style);
    return start ? `Open for entries until ${start}` : "Open for entries";
  }
  const name = tournament.format === "knockout" && roundName(tournament, round);
  const stage = round ? name || `Round ${round} of ${rounds}` : "Pairing the first round";
  return paused ? `${stage}, then a pause` : stage;
}

/** @param {TournamentFacts} tournament @param {number} round */
export function roundName({ format, rounds }, round) {
  const late = format === "knockout" && ["Final", "Semi-finals", "Quarter-finals"][rounds - round];
  return late || `Round ${round}`;
}

/** @param {number} points */
export function halves(points) {
  return points % 1 === 0.5 ? `${Math.floor(points) || ""}½` : `${points}`;
}
