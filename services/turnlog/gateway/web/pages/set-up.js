/** The form for a match with any seats, options and clock. */

import { call } from "../api.js";
import { html } from "../dom.js";
import { start } from "../seats.js";
import { botName, clockInWords, titled } from "../text.js";
import { noticeBoard, once } from "../widgets.js";
import { choice, optionFields, seatFields, toggle, typed } from "./fields.js";

const CLOCKS = [
  { move_seconds: 30 },
  { move_seconds: 120 },
  { move_seconds: 600 },
  { bank_seconds: 300, increment_seconds: 5 },
  { bank_seconds: 1200, increment_seconds: 10 },
];

/** @param {GameInfo} game */
export async function setUp(game) {
  /** @type {GameDetails} */
  const { choices, modes } = await call(`games/${game.name}`);
  const count = choice(
    "Seats",
    game.seats.map((number) => [`${number}`, number]),
  );
  count.element.hidden = game.seats.length < 2;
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
  const clock = choice("Clock", [
    ["None", null],
    ...CLOCKS.map((each) => [clockInWords(each), each]),
  ]);
  const late = choice("Out of time", [
    ["A move is made for you", "default_move"],
    ["You lose", "forfeit"],
  ]);
  const pack = choice("Pack", [["Usual", null], ...game.packs.map((name) => [name, name])]);
  const hidden = toggle("Private: only its players can see it", false);
  const seats = Array.from({ length: Math.max(...game.seats) }, (_, seat) =>
    seatRow(game, seat, options.write),
  );
  const taken = () => seats.slice(0, count.read());
  const sharing = html(
    "p",
    { class: "quiet" },
    "The table is hidden while this device changes hands.",
  );
  const arrange = () => {
    const here = taken().filter(({ who }) => who.read() === "here");
    sharing.hidden = here.length < 2;
    late.element.hidden = !clock.read();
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
    html("h2", {}, `Set up ${titled(game.name)}`),
    html(
      "div",
      { class: "fields" },
      general.map(({ element }) => element),
    ),
    seats.map(({ element }) => element),
    sharing,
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
