// Type a message, and see what would be kept of it and the block that an agent would get. Nothing is stored.

import { form } from "../actions.js";
import { callForUser, listChannelNames } from "../api.js";
import { box, h } from "../dom.js";
import { checkedField, parseWords } from "../fields.js";
import { Region } from "../loading.js";
import { badge, card, day, hiddenTitle, hint, list, percent, said, select } from "../parts.js";

/** @param {Api<"ExplainedClaim">} claim */
function showClaim({ text, subject, kind, domain, confidence, occurred_at, precision, reason }) {
  return box(
    "case",
    h("p", {}, badge("kept", "current"), " ", h("b", {}, said(text))),
    box("meta", said(`About ${subject}: ${kind}, ${domain}, ${percent(confidence)} sure`), day(occurred_at, precision)),
    hint("Why: ", said(reason)),
  );
}

/** @param {Api<"Skipped">} skipped */
const showSkipped = ({ text, reason }) =>
  box("case", h("p", {}, badge("not kept"), " ", said(text)), hint("Why: ", said(reason)));

/** @param {string} text */
async function explain(text) {
  /** @type {Api<"Explanation">} */
  const { claims, skipped } = await callForUser("POST", "/explain", { body: { text } });
  return [
    claims.length === 0 && hint("It gives no fact. Its words could still be recalled."),
    list([...claims.map(showClaim), ...skipped.map(showSkipped)]),
  ];
}

/** @param {string} query @param {string} channel */
async function fetchBlock(query, channel) {
  /** @type {Api<"Context">} */
  const { context, degraded } = await callForUser("POST", "/context", { body: { query, channel, reinforce: false } });
  return [
    degraded.length > 0 && h("p", { class: "problem" }, `Written without ${degraded.join(", ")}.`),
    h("pre", {}, context),
  ];
}

export async function showTrial() {
  const placeholder = "I moved to Bergen last week. Can you suggest a dinner?";
  const field = checkedField(h("textarea", { rows: 3, dir: "auto", placeholder, "aria-label": "Message" }), parseWords);
  const channel = select("Channel", [...new Set(["_global", ...(await listChannelNames())])]);
  const [kept, block] = [new Region(), new Region()];
  for (const region of [kept, block]) region.show(hint("Type a message first."));
  const submit = () => {
    const text = field.read();
    if (!text) return;
    kept.load(() => explain(text));
    block.load(() => fetchBlock(text, channel.value));
  };
  const controls = box("row", channel, h("button", { class: "primary" }, "Try"), hint("Nothing is stored."));
  return box(
    "stack",
    hiddenTitle("Try it"),
    card("Try a message", form(submit, "stack", field.element, controls)),
    box("pair", card("What would be kept", kept.element), card("The block that an agent would get", block.element)),
  );
}
