/** Checking a log against what this browser kept, without taking the gateway's word for it. */

import { hex, unhex } from "../api.js";
import { html } from "../dom.js";
import { kept } from "../seats.js";

/** @param {string} name @param {Blob} blob @param {string} label */
export function download(name, blob, label) {
  return html("a", { class: "button", download: name, href: URL.createObjectURL(blob) }, label);
}

/** @param {string} secret In hexadecimal. */
async function commitmentTo(secret) {
  return hex(new Uint8Array(await crypto.subtle.digest("SHA-256", unhex(secret))));
}

/** @param {string} match @param {Blob} log @returns {Promise<Child>} */
export async function proofPanel(match, log) {
  const { commitment, seats, receipts } = kept(match);
  if (!Object.keys(seats).length) return null;
  const [header, ...commits] = (await log.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const entropy = Object.fromEntries(
    Object.entries(seats).map(([seat, own]) => [seat, own.entropy]),
  );
  const used = commits.at(-1).events.at(-1).entropy ?? [];
  // Browsers give SHA-256 only to secure origins; `turnlog audit` checks the header's commitment.
  const promised = crypto.subtle ? await commitmentTo(header.secret) : header.commitment;
  /** @type {[string, boolean][]} */
  const checks = [
    ["The secret is the one promised before you joined", promised === commitment],
    [
      "Your entropy went into the dice",
      Object.entries(entropy).every(([seat, own]) => used[seat] === own),
    ],
    [
      "Your receipts are in the log",
      Object.entries(receipts).every(([at, head]) => commits[Number(at) - 1]?.head === head),
    ],
  ];
  const elsewhere =
    Object.entries(seats).some(([seat, own]) => own.byName && used[seat] !== own.entropy) &&
    html("p", {}, "If you first took this seat on another device, your entropy came from there.");
  const proof = JSON.stringify({ match, commitment, entropy, receipts }, null, 2);
  return html(
    "section",
    { class: "panel proof" },
    html("h2", {}, "Your own proof"),
    html(
      "ul",
      {},
      checks.map(([claim, holds]) => html("li", {}, `${holds ? "✓" : "✗ NOT SO:"} ${claim}`)),
    ),
    elsewhere,
    download(`${match}.receipts.json`, new Blob([proof]), "Download your receipts"),
    html("p", {}, "To check the chain, the rules and the dice without trusting this site:"),
    html("code", {}, `turnlog audit ${match}.jsonl --head ${Object.values(receipts).at(-1)}`),
  );
}
