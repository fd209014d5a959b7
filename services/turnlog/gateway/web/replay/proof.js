/** Checking a log against what this browser kept, without taking the gateway's word for it. */

import { hex, unhex } from "../api.js";
import { html } from "../dom.js";
import { kept } from "../seats.js";
import { list } from "../widgets.js";

/** @param {string} name @param {Blob} blob @param {string} label */
export function download(name, blob, label) {
  return html("a", { class: "button", download: name, href: URL.createObjectURL(blob) }, label);
}

/** @param {string} secret In hexadecimal. */
async function commitmentTo(secret) {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", unhex(secret))));
}

/** @param {string} claim @param {boolean} holds False if anything here contradicts the claim.
 * @param {string | false} obstacle What kept the check from being made in full. */
function verdict(claim, holds, obstacle) {
  if (!holds) return `✗ NOT SO: ${claim}`;
  return obstacle ? `? Not checked: ${claim}. That is because ${obstacle}.` : `✓ ${claim}`;
}

/** @param {string} match @param {Blob} log @returns {Promise<Child>} */
export async function proofPanel(match, log) {
  const { commitment, late, seats, receipts } = kept(match);
  if (!Object.keys(seats).length) return null;
  const [header, ...commits] = (await log.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const entropy = Object.fromEntries(
    Object.entries(seats).map(([seat, own]) => [seat, own.entropy]),
  );
  const used = commits.at(-1).events.at(-1).entropy ?? [];
  const missing = Object.entries(seats).filter(([seat, own]) => used[seat] !== own.entropy);
  const elsewhere =
    missing.length > 0 &&
    missing.every(([, own]) => own.resumed ?? own.byName) &&
    "you first took this seat on another device, which has the proof";
  // Browsers give SHA-256 only to secure origins.
  const promised = crypto.subtle ? await commitmentTo(header.secret) : header.commitment;
  const checks = [
    verdict(
      "The secret is the one promised before you joined",
      promised === commitment,
      elsewhere ||
        (late && "this private match gave its promise only as you joined") ||
        (!crypto.subtle && "a browser can check this only over HTTPS"),
    ),
    verdict("Your entropy went into the dice", !missing.length || Boolean(elsewhere), elsewhere),
    verdict(
      "Your receipts are in the log",
      Object.entries(receipts).every(([at, head]) => commits[Number(at) - 1]?.head === head),
      !Object.keys(receipts).length && "this device has none",
    ),
  ];
  const head = Object.values(receipts).at(-1);
  const proof = JSON.stringify({ match, commitment, entropy, receipts }, null, 2);
  return html(
    "section",
    { class: "panel proof" },
    html("h2", {}, "Your own proof"),
    list(checks),
    html(
      "details",
      {},
      html("summary", {}, "Check it without this site"),
      download(`${match}.receipts.json`, new Blob([proof]), "Download your receipts"),
      html("p", {}, "Given the log, this command checks the chain, the rules and the dice:"),
      html("code", {}, `turnlog audit ${match}.jsonl${head ? ` --head ${head}` : ""}`),
    ),
  );
}
