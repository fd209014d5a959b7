/** The form for a match with any seats, options and clock. */

import { call } from "../api.js";
import { html } from "../dom.js";
import { start } from "../seats.js";
import { botName } from "../text.js";
import { noticeBoard, once } from "../widgets.js";
import { choice, optionFields, seatFields, toggle, typed } from "./fields.js";

/** @type {[string, Json][]} */
const CLOCKS = [
  ["None", null],
  ["30 s a move", { move_seconds: 30 }],
  ["120 s a move", { move_seconds: 120 }],
  ["600 s a move", { move_seconds: 600 }],
  ["5 min, and 5 s a move", { bank_seconds: 300, increment_seconds: 5 }],
  ["20 min, and 10 s a move", { bank_seconds: 1200, increment_seconds: 10 }],
];

/** @param {GameInfo} game */
export async function setUp(game) {
  /** @type {GameDetails} */
  const { choices, modes } = await call(`games/${game.name}`);
  const count = choice(
    "Seats",
    game.seats.map((number) => [`${number}`, number]),
  );
  // The choices are the shipped pack's, and another pack has names of its own.
  const options = optionFields(game, game.packs.length ? {} : choices);
  const chosenMode = () =>
    modes.find((mode) =>
      Object.keys(mode.options).every((key) => options.read()[key] === mode.options[key]),
    );
  count.element.addEventListener("change", () => {
    const fitting = modes.find(({ seats }) => seats === count.read());
    if (fitting && chosenMode()?.seats !== fitting.seats)
      options.write({ ...options.read(), ...fitting.options });
  });
  options.element.addEventListener("change", () =>
    count.write(chosenMode()?.seats ?? count.read()),
  );
  const clock = choice("Clock", CLOCKS);
  const late = choice("Out of time", [
    ["A default move", "default_move"],
    ["Forfeit", "forfeit"],
  ]);
  const pack = choice("Pack", [["Shipped", null], ...game.packs.map((name) => [name, name])]);
  const hidden = toggle("Private: only its own seats can see it", false);
  const seats = Array.from({ length: Math.max(...game.seats) }, (_, seat) =>
    seatRow(game, seat, options.write),
  );
  const taken = () => seats.slice(0, count.read());
  const arrange = () => {
    const here = taken().filter(({ who }) => who.read() === "here");
    for (const seat of seats) {
      seat.element.hidden = !taken().includes(seat);
      seat.name.element.hidden = here.length < 2 || !here.includes(seat);
    }
  };
  arrange();
  const notice = noticeBoard();
  const onsubmit = once(notice, () =>
    start({
      game: game.name,
      seats: taken().map(({ read }) => read()),
      options: options.read(),
      clock: clock.read() && { ...clock.read(), on_timeout: late.read() },
      pack: pack.read(),
      private: hidden.read(),
    }),
  );
  const general = [count, options, clock, late, ...(game.packs.length ? [pack] : []), hidden];
  return html(
    "form",
    { class: "panel set-up", onchange: arrange, onsubmit },
    html("h2", {}, `Set up ${game.name}`),
    html(
      "div",
      { class: "fields" },
      general.map(({ element }) => element),
    ),
    seats.map(({ element }) => element),
    html(
      "p",
      { class: "quiet" },
      "With several seats on this device, a hand-over screen comes between them.",
    ),
    html("button", { class: "primary" }, "Start"),
    notice,
  );
}

/** @param {GameInfo} game @param {number} seat @param {(options: Json) => void} suit */
function seatRow(game, seat, suit) {
  const who = choice(
    `Player ${seat + 1}`,
    [
      ["This device", "here"],
      ["A friend, by link", "friend"],
      ...game.bots.map((bot) => [botName(bot), bot]),
    ],
    seat ? (game.bots.includes("greedy") ? "greedy" : "random") : "here",
  );
  const name = typed("Player's name", { maxlength: 40 });
  const brings = seatFields(game, suit);
  const element = html("div", { class: "fields" }, who.element, name.element, brings.element);
  const read = () => ({
    who: who.read(),
    brings: brings.read(),
    name: name.element.hidden ? undefined : name.read(),
  });
  return { element, read, who, name };
}
