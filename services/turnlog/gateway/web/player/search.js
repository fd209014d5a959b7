/** Keeping a seek alive, and sitting down to the match that it finds. */

import { call, gateway, isRefusal, Refused } from "../api.js";
import { fill } from "../dom.js";
import { anyToken, creationOf, join } from "../seats.js";
import { duration } from "../text.js";
import { messageOf } from "../widgets.js";
import { callAsPlayer, instruct, ownView, player } from "./identity.js";

const RENEW_MS = 25_000;
const LOOK_AGAIN_MS = 2000;
const CLOSED =
  "The search has stopped, because you sat down to another match, missed one, or cancelled elsewhere.";
const BANNED = "The search has stopped, because you have been banned.";

/** @typedef {{game: string, pool?: string, clock: Json}} Terms */

export class Search {
  /** @param {() => Terms} wanted @param {Json} brings
   * @param {HTMLElement} status @param {AbortSignal} leaving */
  constructor(wanted, brings, status, leaving) {
    this.wanted = wanted;
    this.brings = brings;
    this.status = status;
    this.leaving = leaving;
    /** The terms of the seek that was sent. @type {Terms | null} */
    this.sent = null;
    /** The player's version when that seek was last seen. */
    this.seenAt = 0;
    this.renewAt = 0;
    this.news = "";
    this.wake = () => {};
    leaving.addEventListener("abort", () => this.wake());
  }

  /** Gives the match once everyone sits in it, or nothing if the page is left first. */
  async run() {
    /** @type {Set<string> | undefined} */
    let seen;
    // The socket only says when to look, so losing it costs no more than a little time.
    const socket = gateway.followMe(() => player()?.token, { onUpdate: () => this.wake() });
    try {
      while (!this.leaving.aborted)
        try {
          seen ??= await matchesUnderWay();
          const match = await this.look(seen);
          if (match) return match;
        } catch (error) {
          if (!(error instanceof Refused && error.passing)) throw error;
          this.say(`${messageOf(error).replace(" Try again.", "")} Trying again…`);
          await this.nap(Math.max(LOOK_AGAIN_MS, 1000 * error.retryAfter));
        }
    } finally {
      socket.close();
      // If there is no seek left, this is refused. If it is lost, the seek soon lapses.
      await instruct({ type: "CancelSeek", ...(this.sent ?? this.wanted()) }).catch(() => {});
    }
  }

  /** One step of the search. @param {Set<string>} seen The matches that are not its result. */
  async look(seen) {
    /** @type {{view: OwnView, version: number}} */
    const { view, version } = await callAsPlayer("me");
    const match = view.matches.find((each) => !seen.has(each));
    if (!match) await this.keepSeeking(view, version);
    else if (await this.sitDown(match)) return match;
    else seen.add(match);
  }

  /** Opens the seek, changes its clock, or renews it. @param {OwnView} view @param {number} version */
  async keepSeeking({ seeks, ban, wait_until: waitUntil = 0 }, version) {
    if (ban) throw new Error(BANNED);
    const { sent } = this;
    const wanted = this.wanted();
    const isLive = sent && seeks.some((each) => hasTerms(each, sent));
    // A seek that lapses, as in a sleeping tab, leaves the version as it was. One that is closed does not.
    if (sent && !isLive && version !== this.seenAt) throw new Error(CLOSED);
    this.seenAt = version;
    if (!isLive) return this.seek(wanted, false);
    if (!hasTerms(wanted, sent)) {
      if (await unlessStale({ type: "CancelSeek", ...sent })) this.sent = null;
      return;
    }
    if (Date.now() > this.renewAt) return this.seek(sent, true);
    const rest = duration(60 * Math.max(1, Math.ceil((waitUntil - Date.now()) / 60_000)));
    this.say(
      waitUntil
        ? `You did not turn up to a match that was found for you. Pairing starts again within ${rest}.`
        : `${this.news}Looking for an opponent…`,
    );
    await this.nap();
  }

  /** A renewal that crosses its own pairing is refused, and the next look finds the match.
   * @param {Terms} terms @param {boolean} renew */
  async seek(terms, renew) {
    this.sent = terms;
    await unlessStale({ type: "Seek", ...terms, renew });
    this.renewAt = Date.now() + RENEW_MS;
  }

  /** Whether the match starts. It is aborted if someone does not come. @param {string} match */
  async sitDown(match) {
    if ((await creationOf(match))?.game !== this.wanted().game) return false;
    this.say("Found one. Waiting for them to sit down…");
    await join(match, null, { brings: this.brings });
    while (!this.leaving.aborted) {
      const { status } = await call(`matches/${match}`, null, anyToken(match));
      if (status === "aborted") break;
      if (status !== "open") return true;
      await this.nap(LOOK_AGAIN_MS / 4);
    }
    this.news = "Your opponent did not sit down. ";
    this.sent = null;
    return false;
  }

  /** @param {string} words */
  say(words) {
    if (this.status.textContent !== words) fill(this.status, words);
  }

  nap(ms = LOOK_AGAIN_MS) {
    return new Promise((resolve) => {
      this.wake = () => resolve(null);
      setTimeout(resolve, this.leaving.aborted ? 0 : ms);
    });
  }
}

/** A match that still waits for the player, as after a reload, is left out so as not to be missed. */
async function matchesUnderWay() {
  const found = new Set();
  for (const match of (await ownView()).matches) {
    const now = await call(`matches/${match}`).catch((error) => {
      if (!isRefusal(error, "forbidden")) throw error; // Pairing makes no private match.
    });
    if (now?.status !== "open") found.add(match);
  }
  return found;
}

/** @param {OwnView["seeks"][0] | Terms} seek @param {Terms} terms */
function hasTerms(seek, { game, pool, clock }) {
  const hasClock = Object.keys({ ...seek.clock, ...clock }).every(
    (key) => seek.clock?.[key] === clock[key],
  );
  return seek.game === game && (seek.pool ?? null) === (pool ?? null) && hasClock;
}

/** Whether the command was in time. @param {Json} command */
async function unlessStale(command) {
  try {
    return Boolean(await instruct(command));
  } catch (error) {
    if (isRefusal(error, "stale")) return false;
    throw error;
  }
}
