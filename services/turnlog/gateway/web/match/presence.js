/** Whether the people at the other seats are connected. Bots and this device's seats go unmarked. */

import { fill, html } from "../dom.js";
import { mySeats } from "../seats.js";

export class Presence {
  /** @param {string} match */
  constructor(match) {
    this.own = mySeats(match);
    /** By seat. It is empty until the gateway has looked. @type {boolean[]} */
    this.connected = [];
    /** @type {Update["state"] | null} */
    this.state = null;
    /** @type {HTMLElement[]} */
    this.markers = [];
    /** For the banner, since on a phone the list of seats is below the table. */
    this.note = html("span", { class: "presence away" });
  }

  /** An element that keeps itself up to date. @param {number} seat */
  marker(seat) {
    this.markers[seat] ??= html("span");
    return this.markers[seat];
  }

  /** @param {boolean[]} connected */
  hear(connected) {
    this.connected = connected;
    if (this.state) this.show(this.state);
  }

  /** @param {Update["state"]} state */
  show(state) {
    this.state = state;
    const { seats, view, result, waiting, legal, paused } = state;
    const known = seats.map(({ bot }, seat) =>
      bot || result || !view || this.own.includes(seat) ? undefined : this.connected[seat],
    );
    for (const [seat, isHere] of known.entries()) {
      const marker = this.marker(seat);
      marker.className = isHere === undefined ? "" : `presence ${isHere ? "here" : "away"}`;
      fill(marker, isHere !== undefined && (isHere ? "connected" : "not connected"));
    }
    const isVain = waiting.length > 0 && waiting.every((seat) => known[seat] === false);
    fill(this.note, isVain && !legal.length && !paused && "not connected");
  }
}
