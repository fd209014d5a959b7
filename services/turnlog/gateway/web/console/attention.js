/** What waits for the support desk: matches that are set aside or stuck, and webhooks that are owed. */

import { html } from "../dom.js";
import { counted } from "../text.js";
import { ask } from "./desk.js";
import { action, link, loading, matchTable, table, when } from "./parts.js";

/** @import { Done } from "./parts.js" */

/** @param {Done} done */
export function attention(done) {
  const stuck = ask("ListStuck");
  return [
    html("h1", {}, "Needs attention"),
    loading("Set aside", () => setAside(done)),
    loading("Overdue", async () => matchTable((await stuck).overdue, "No timer is overdue.")),
    loading("Paused", async () => matchTable((await stuck).paused, "No match is paused.")),
    loading("Webhooks", () => webhooks(done)),
  ];
}

/** @param {Done} done */
async function setAside(done) {
  const { total, matches } = await ask("ListSetAside");
  const rows = matches.map((/** @type {Json} */ each) => [
    link("match", each.match),
    each.role,
    each.cause,
  ]);
  const retry = action(
    "Retry all",
    "The roles try again all that they have set aside.",
    async (reason) => {
      const { tried } = await ask("RetrySetAside", { reason });
      done(`Trying ${tried} again. Any that fails again comes back to this list.`);
    },
  );
  return [
    total > rows.length && html("p", {}, `These are ${rows.length} of ${total}.`),
    table(["Match", "Role", "Cause"], rows, "Nothing is set aside."),
    total > 0 && retry,
  ];
}

/** @param {Done} done */
async function webhooks(done) {
  const { counts, webhooks } = await ask("ListWebhooks");
  /** @param {string} label @param {string} effect @param {string} [webhook] */
  const resend = (label, effect, webhook) =>
    action(label, effect, async (reason) => {
      const { tried } = await ask("ResendWebhooks", { webhook, reason });
      done(`Sending ${counted(tried, "webhook")} again.`);
    });
  const rows = webhooks.map((/** @type {Json} */ each) => [
    each.type,
    link("match", each.about),
    when(each.found),
    [each.attempts, each.cause && `: ${each.cause}`],
    each.due === null
      ? resend("Resend", "This webhook is sent again, under its id.", each.id)
      : when(each.due),
  ]);
  return [
    rows.length > 0 &&
      html(
        "p",
        {},
        `${counts.owed} owed, and ${counts.given_up} given up on. The oldest are listed.`,
      ),
    table(["Type", "About", "Owed since", "Tries", "Next try"], rows, "No webhook is owed."),
    rows.length > 0 &&
      resend("Resend all", "Every webhook that has failed is sent again now, under its id."),
  ];
}
