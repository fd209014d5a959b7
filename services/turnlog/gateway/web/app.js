/** The router. Invitations and player tokens ride in the fragment, which no server sees. */

import { fill, html } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { matchPage } from "./match/page.js";
import { builderPage } from "./pages/builder.js";
import { invitationPage } from "./pages/invitation.js";
import { ladderPage } from "./pages/ladder.js";
import { learnPage } from "./pages/learn.js";
import { lobbyPage } from "./pages/lobby.js";
import { collectionPage } from "./player/collection.js";
import { rememberPlayer } from "./player/identity.js";
import { profilePage } from "./player/profile.js";
import { seekPage } from "./player/seek.js";
import { replayPage } from "./replay/page.js";
import { entitle, messageOf, noticeBoard } from "./widgets.js";

const main = /** @type {HTMLElement} */ (document.getElementById("page"));
let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const [name, first, second, third] = location.hash.slice(2).split("/");
  const id = /^[\w.:-]+$/.test(first ?? "") ? first : null;
  const page = html("div", { class: "page" });
  fill(main, page);
  entitle();
  scrollTo(0, 0);
  try {
    if (name === "player" && first) {
      rememberPlayer(first);
      location.replace("#/");
    } else if (name === "match" && id) await matchPage(page, id, leaving.signal);
    else if (name === "join" && id) await invitationPage(page, id, second || null, third);
    else if (name === "learn" && id) await learnPage(page, id, decodeURIComponent(second ?? ""));
    else if (name === "build" && id) await builderPage(page, id);
    else if (name === "seek" && id) await seekPage(page, id, second, leaving.signal);
    else if (name === "collection" && id) await collectionPage(page, id);
    else if (name === "me") await profilePage(page, leaving.signal);
    else if (name === "ladder") await ladderPage(page);
    else if (name === "replay") await replayPage(page, id);
    else await lobbyPage(page, leaving.signal);
  } catch (error) {
    page.prepend(fill(noticeBoard(), messageOf(error)));
  }
}

watchGestures();
addEventListener("hashchange", route);
route();
