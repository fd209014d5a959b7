/** The router. Invitations and player tokens ride in the fragment, which no server sees. */

import { fill, html } from "./dom.js";
import { invitationPage } from "./pages/invitation.js";
import { lobbyPage } from "./pages/lobby.js";
import { matchPage } from "./pages/match.js";
import { replayPage } from "./pages/replay.js";
import { rememberPlayer } from "./seats.js";

const main = /** @type {HTMLElement} */ (document.getElementById("page"));
let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const [name, first, second] = location.hash.slice(2).split("/");
  const match = /^[\w.:-]+$/.test(first ?? "") ? first : null;
  const page = html("div", { class: "page" });
  fill(main, page);
  try {
    if (name === "player" && first) {
      rememberPlayer(first);
      location.replace("#/");
    } else if (name === "match" && match) matchPage(page, match, leaving.signal);
    else if (name === "join" && match) await invitationPage(page, match, second);
    else if (name === "replay") await replayPage(page, match);
    else await lobbyPage(page);
  } catch (error) {
    const message = error instanceof Error ? error.message : `${error}`;
    page.prepend(html("p", { class: "notice", role: "alert" }, message));
  }
}

addEventListener("hashchange", route);
route();
