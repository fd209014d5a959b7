/** The router. Invitations and player tokens ride in the fragment, which no server sees. */

import { site } from "./api.js";
import { fill, html } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { matchPage } from "./match/page.js";
import { builderPage } from "./pages/builder.js";
import { invitationPage } from "./pages/invitation.js";
import { ladderPage } from "./pages/ladder.js";
import { learnPage } from "./pages/learn.js";
import { lobbyPage } from "./pages/lobby.js";
import { collectionPage } from "./player/collection.js";
import { doorwayPage } from "./player/doorway.js";
import { player } from "./player/identity.js";
import { loadLists } from "./player/lists.js";
import { profilePage } from "./player/profile.js";
import { seekPage } from "./player/seek.js";
import { resume, signIn, startAfresh } from "./player/session.js";
import { replayPage } from "./replay/page.js";
import { isSuperseded } from "./storage.js";
import { resumeEscort } from "./tournaments/escort.js";
import { tournamentsPage } from "./tournaments/list.js";
import { tournamentPage } from "./tournaments/page.js";
import { entitle, messageOf, noticeBoard } from "./widgets.js";

/** The pages on which a deck or an army is chosen. The first is the lobby. */
const OFFERING_LISTS = ["", "build", "join", "seek"];

const main = /** @type {HTMLElement} */ (document.getElementById("page"));
const resumed = resume();
let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [name, first, second, third] = location.hash.slice(2).split("/");
  const id = /^[\w.:-]+$/.test(first ?? "") ? first : null;
  const page = html("div", { class: "page" });
  fill(main, page);
  entitle();
  scrollTo(0, 0);
  try {
    await resumed;
    if (OFFERING_LISTS.includes(name)) await loadLists();
    if (signal.aborted) return;
    if (name === "player" && first) {
      // The token leaves the address bar even if it is refused.
      history.replaceState(null, "", "#/player");
      await signIn(first);
      location.replace("#/");
    } else if (site.requiresSignIn && !player() && name !== "console") doorwayPage(page);
    else if (name === "match" && id) await matchPage(page, id, signal);
    else if (name === "join" && id) await invitationPage(page, id, second || null, third);
    else if (name === "learn" && id) await learnPage(page, id, decodeURIComponent(second ?? ""));
    else if (name === "build" && id) await builderPage(page, id);
    else if (name === "seek" && id) await seekPage(page, id, second, signal);
    else if (name === "collection" && id) await collectionPage(page, id);
    else if (name === "tournament" && id) tournamentPage(page, id, signal);
    else if (name === "tournaments") await tournamentsPage(page);
    else if (name === "me") await profilePage(page, signal);
    else if (name === "ladder") await ladderPage(page);
    else if (name === "replay") await replayPage(page, id);
    else if (name === "console") {
      const { consolePage } = await import("./console/page.js");
      await consolePage(page, first, decodeURIComponent(second ?? ""));
    } else await lobbyPage(page, signal);
  } catch (error) {
    const home =
      name && !page.firstChild && html("a", { class: "button", href: "#/" }, "Back to the lobby");
    if (home) page.append(home);
    page.prepend(fill(noticeBoard(), messageOf(error)));
  }
}

watchGestures();
resumed.then(resumeEscort);
// A page that comes back from the browser's history has missed the storage's events.
for (const event of ["storage", "pageshow"])
  addEventListener(event, () => isSuperseded() && startAfresh(""));
addEventListener("hashchange", route);
route();
