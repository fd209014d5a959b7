/** The table shows the word and the talk, and takes votes. The app adds the fields for text. */

import { badge, html } from "../../toolkit.js";

export const primer = [
  "Everyone but the impostor is told a word. Talk about it without giving it away.",
  "Then click the seat that you take for the impostor.",
];

export function paths(command) {
  return command.type === "Vote" ? [[`seat:${command.suspect}`]] : [];
}

export function render(table) {
  const { word, impostor, lines } = table.view;
  const seats = table.names.map((name, seat) =>
    table.pick(html("span", {}, badge(seat, table.names)), `seat:${seat}`, `Vote for ${name}`),
  );
  return html(
    "div",
    { class: "game-impostor panel" },
    word === null ? null : html("p", {}, "The word:", html("b", {}, word)),
    impostor === null ? null : html("p", {}, "The impostor:", badge(impostor, table.names)),
    lines.map(([seat, text]) => html("p", {}, badge(seat, table.names), html("q", {}, text))),
    html("p", { class: "suspects" }, seats),
  );
}
