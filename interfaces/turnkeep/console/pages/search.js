// The search card: a question, and each hit with the reasons for its place.

import { form } from "../actions.js";
import { callForUser } from "../api.js";
import { box, h } from "../dom.js";
import { checkedField, parseWords } from "../fields.js";
import { Region } from "../loading.js";
import { badge, card, day, hint, link, said, select } from "../parts.js";
import { remember } from "../routes.js";

/** @type {Record<string, string>} */
const SIGNALS = {
  keywords: "same words",
  vector: "similar meaning",
  neighbours: "nearby turns",
  conversation: "its conversation",
  facts: "its facts",
  entity: "about it",
  graph: "one hop away",
  validity: "still true or not",
  working: "live conversation",
};
const LEAST_SIGNAL = 0.05;
const LONG_CHARS = 400;

/** @param {Record<string, number>} signals */
function showReasons(signals) {
  const weighty = Object.entries(signals).filter(([, part]) => Math.abs(part) >= LEAST_SIGNAL);
  const reasons = weighty
    .sort((a, b) => b[1] - a[1])
    .map(([name, part]) => {
      const text = `${SIGNALS[name] ?? name.replaceAll("_", " ")} ${part > 0 ? "+" : "−"}${Math.abs(part).toFixed(1)}`;
      return h("li", { class: part < 0 && "against" }, text);
    });
  return h("ul", { class: "reasons" }, reasons);
}

/** The sentence that has the most of the question's words. @param {string} text @param {string} question */
function findBestSentence(text, question) {
  const words = question.toLowerCase().match(/[\p{L}\p{N}]{3,}/gu) ?? [];
  const sentences = [...new Intl.Segmenter("en", { granularity: "sentence" }).segment(text)].map((one) => one.segment);
  const scores = sentences.map((one) => words.filter((word) => one.toLowerCase().includes(word)).join("").length);
  const best = scores.reduce((top, score, at) => (score > scores[top] ? at : top), 0);
  return `${best ? "… " : ""}${sentences[best].trim().slice(0, LONG_CHARS)} …`;
}

/** @param {Api<"RecallItem">} item @param {string} question */
function showHit(item, question) {
  const isLong = item.text.length > LONG_CHARS;
  const text = isLong ? findBestSentence(item.text, question) : item.text;
  const page = item.kind === "document" ? "turn" : item.kind;
  const words = ["fact", "entity", "turn"].includes(page) ? link(page, item.id, text) : said(text);
  return h(
    "li",
    { class: "hit" },
    box("score", item.score.toFixed(1)),
    box(
      "",
      h("p", {}, item.speaker && h("b", {}, `${item.speaker}: `), words),
      isLong && h("details", {}, h("summary", {}, "All of it"), h("blockquote", { dir: "auto" }, item.text)),
      box(
        "meta",
        badge(item.kind),
        item.status && item.status !== "current" && badge(item.status),
        day(item.at, item.precision),
        item.document && said(item.document.name),
        item.channel && item.channel !== "_global" && said(item.channel),
      ),
      showReasons(item.signals ?? {}),
    ),
  );
}

/** @param {string} question @param {string} channel */
async function search(question, channel) {
  const body = { query: question, channel, explain: true, reinforce: false };
  /** @type {Api<"Recalled">} */
  const found = await callForUser("POST", "/recall", { body });
  const hits = found.items.map((item) => showHit(item, question));
  return [
    found.degraded.length > 0 && h("p", { class: "problem" }, `Answered without ${found.degraded.join(", ")}.`),
    hits.length ? h("ol", { class: "hits" }, hits) : hint("Nothing relevant is remembered."),
  ];
}

/** @param {string[]} channels @param {URLSearchParams} query */
export function showSearch(channels, query) {
  const placeholder = "Ask the memory: Where do I live?";
  const input = h("input", {
    type: "search",
    placeholder,
    "aria-label": "Question",
    value: query.get("question") ?? "",
  });
  const field = checkedField(input, parseWords);
  const channel = select("Search in", [["*", "All channels"], ...channels], query.get("in"));
  const results = new Region();
  const submit = () => {
    const question = field.read();
    if (!question) return;
    remember({ question, in: channel.value === "*" ? "" : channel.value });
    results.load(() => search(question, channel.value));
  };
  if (input.value) results.load(() => search(input.value, channel.value));
  return card(
    "Search",
    form(submit, "row top", field.element, channel, h("button", { class: "primary" }, "Search")),
    results.element,
  );
}
