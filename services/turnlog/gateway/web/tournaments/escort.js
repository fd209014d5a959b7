/** Taking a player to each match of their tournament, whichever page they are on. */

import { gateway, site } from "../api.js";
import { fill, html } from "../dom.js";
import { player } from "../player/identity.js";
import { mySeats } from "../seats.js";
import { read, remove, write } from "../storage.js";
import { progress } from "./words.js";

const KEY = "tournament";
/** How long the end of one match stays on the screen once the next is ready. */
const LINGER_MS = 4000;

const banner = html("div", { class: "escort", role: "status" });
/** The matches that the player has been taken to, which they may then leave. */
const visited = new Set();
/** @type {{id: string, view?: TournamentView, socket: {close(): void}} | null} */
let following = null;

/** A player's pairing, while its match has no result.
 * @param {TournamentView} view @param {string | undefined} me */
export function ownPairing(view, me) {
  return view.pairings.find((each) => each.playing && each.players.includes(me ?? ""));
}

/** @param {TournamentView} view @param {string | undefined} me */
export function isTakingPart(view, me) {
  const isIn = view.standings.some((each) => each.player === me && !each.withdrawn);
  return ["open", "playing"].includes(view.status) && (isIn || Boolean(ownPairing(view, me)));
}

/** Goes on with the tournament that this browser was last following. */
export function resumeEscort() {
  document.querySelector("main")?.before(banner);
  addEventListener("hashchange", draw);
  const id = read(KEY);
  if (id && player()) escort(id, 0);
}

/** @param {string} id @param {number} version One at which the player was taking part. */
export function escort(id, version) {
  if (following?.id === id && read(KEY) === id) return;
  following?.socket.close();
  write(KEY, id);
  const socket = gateway.followTournament(id, {
    token: site.pass,
    onUpdate({ state }) {
      if (state.version < version) return;
      following = { id, socket, view: state.view };
      if (!isTakingPart(state.view, player()?.id)) {
        socket.close();
        remove(KEY);
      }
      draw();
    },
    onTrouble: (error) => error.passing || remove(KEY),
  });
  following = { id, socket };
}

function draw() {
  const { id, view } = following ?? {};
  if (!view) return;
  const match = ownPairing(view, player()?.id)?.match;
  const here = location.hash;
  const [, page, shown] = here.split("/");
  const isAtStandings = page === "tournament" && shown === id;
  const all = [...view.earlier.flat(), ...view.pairings];
  const isAtOwnMatch = all.some((each) => each.matches.includes(shown)) || visited.has(shown);
  if (match && shown === match) visited.add(match);
  else if (match && !visited.has(match) && !mySeats(match).length) {
    const go = () => location.hash === here && location.assign(`#/match/${match}`);
    if (isAtStandings) go();
    else if (isAtOwnMatch && mySeats(shown).length) setTimeout(go, LINGER_MS);
  }
  const title = html("a", { href: `#/tournament/${id}` }, html("bdi", {}, view.title ?? id));
  const call = html("a", { class: "button", href: `#/match/${match}` }, "Go to your match");
  const isWanted = match ? shown !== match && !isAtStandings : isAtOwnMatch;
  const words = html("span", {}, title, `: ${progress(view)}`);
  fill(banner, isWanted && [words, match && call]);
}
