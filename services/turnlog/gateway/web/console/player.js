/** One player in the console: their bans, their data and their matches. */

import { html } from "../dom.js";
import { choice } from "../pages/fields.js";
import { download } from "../replay/proof.js";
import { duration } from "../text.js";
import { panel } from "../widgets.js";
import { ask, send } from "./desk.js";
import { action, matchList, table, when } from "./parts.js";
import { tournamentList } from "./tournament.js";

const BAN_SECONDS = [3600, 86_400, 7 * 86_400, 30 * 86_400];
const NAMELESS =
  "No name is registered under this id. If you typed a name, this is not that player: follow the link in one of their matches.";

/** @param {string} player @param {import("./parts.js").Done} done */
export async function playerFile(player, done) {
  const { name, banned, until, sanctions, now } = await ask("GetPlayer", { player });
  const skew = now - Date.now();
  /** @param {string} type @param {string} news @param {() => Json} [read] */
  const sending = (type, news, read) => async (/** @type {string} */ reason) => {
    await send({ player }, type, { ...read?.(), reason });
    done(news);
  };
  const length = choice(
    "For",
    [
      ...BAN_SECONDS.map((seconds) => [duration(seconds), 1000 * seconds]),
      ["Until the ban is lifted", null],
    ],
    86_400_000,
  );
  const end = () => ({ until: length.read() && Date.now() + skew + length.read() });
  const actions = [
    action(
      banned ? "Change the ban" : "Ban",
      "The gateway refuses all of this player's tokens, and their seeks close.",
      sending("BanPlayer", "The player is banned.", end),
      [length],
    ),
    banned &&
      action(
        "Lift the ban",
        "The player can come back.",
        sending("UnbanPlayer", "The ban is lifted."),
      ),
    action(
      "Revoke tokens",
      "Every token issued so far stops working. A player with an account signs in again, but a guest cannot.",
      sending("RevokeTokens", "The tokens are revoked."),
    ),
    action("Export data", "This saves a file of what is stored about the player.", async (reason) =>
      done(save(await ask("ExportPlayer", { player, reason }))),
    ),
  ];
  const rows = sanctions.map((/** @type {Json} */ each) => [
    when(each.at),
    [each.command, each.until && ` until ${when(each.until)}`],
    html("bdi", {}, each.actor),
    html("bdi", {}, each.reason),
  ]);
  return [
    html("h1", {}, "Player ", html("bdi", {}, player)),
    panel(
      banned
        ? `Banned ${until ? `until ${when(until)}` : "until the ban is lifted"}`
        : "Not banned",
      html("p", {}, name ? ["Name: ", html("bdi", {}, name)] : NAMELESS),
      table(["When", "Action", "By", "Reason"], rows, "There has been no ban or revocation."),
      html("div", { class: "fields" }, actions),
    ),
    matchList("Matches", { player }),
    tournamentList("Tournaments", { player }),
  ];
}

/** Saves an export as a file, and says what it lacks. @param {Json} data */
function save(data) {
  const file = new Blob([JSON.stringify(data)], { type: "application/json" });
  download(`${data.player}.json`, file, "").click();
  if (!data.withheld_for) return "The data is exported.";
  return `The data is exported without what would show the player's decks. Export it again once these matches have ended: ${data.withheld_for.join(", ")}.`;
}
