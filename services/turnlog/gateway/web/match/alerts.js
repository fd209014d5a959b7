/** Calls a player back to the match: for their turn, and when their time is low. */

import { preferences } from "../storage.js";

export const LOW_MS = 10_000;
/** A player who has waited less than this, and is looking at the page, needs no call. */
const LONG_WAIT_MS = 10_000;

export class Alerts {
  constructor() {
    /** Since when the player has not been asked. @type {number | null} */
    this.waitingSince = null;
    this.isLow = false;
  }

  /** @param {boolean} isAsked */
  turn(isAsked) {
    const since = this.waitingSince;
    this.waitingSince = isAsked ? null : (since ?? Date.now());
    if (isAsked && since && (!document.hasFocus() || Date.now() - since > LONG_WAIT_MS))
      call("It is your move.", 660);
  }

  /** @param {number} msLeft Infinity while the player's clock is stopped. */
  time(msLeft) {
    if (msLeft === Infinity) return;
    if (msLeft < LOW_MS && !this.isLow) call("Your time is running out.", 990);
    this.isLow = msLeft < LOW_MS;
  }
}

/** @param {string} words @param {number} hertz */
function call(words, hertz) {
  // A browser plays no sound on a page that nobody has touched.
  if (preferences().sounds && navigator.userActivation.hasBeenActive) chime(hertz);
  if (document.hasFocus() || window.Notification?.permission !== "granted") return;
  try {
    new Notification(document.title, { body: words }).onclick = () => focus();
  } catch {
    // Phones show notifications only from a service worker.
  }
}

/** @param {number} frequency */
function chime(frequency) {
  const audio = new AudioContext();
  const tone = new OscillatorNode(audio, { frequency });
  const volume = new GainNode(audio);
  volume.gain.setValueAtTime(0.2, 0).exponentialRampToValueAtTime(0.001, 0.5);
  tone.connect(volume).connect(audio.destination);
  tone.onended = () => audio.close();
  tone.start();
  tone.stop(0.5);
}
