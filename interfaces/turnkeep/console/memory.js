// The memory page: search, facts, channels, entities and strategies.

import { items, own } from "./api.js";
import { badge, button, card, day, empty, fill, h, latest, link, said, select, table } from "./dom.js";

const SIGNALS = {
  keywords: "same words", vector: "similar meaning", neighbours: "nearby turns", conversation: "its conversation",
  facts: "its facts", substance: "substance", tells_when: "tells when", entity: "about it", graph: "one hop away",
  validity: "still true or not", working: "live conversation",
};
const STATUSES = [["", "Current and disputed"], ["all", "Any status"], "current", "superseded", "disputed", "archived", "trashed"];
const CONFIDENCES = [["0", "Any confidence"], ["0.7", "70% or more"], ["0.85", "85% or more"], ["0.95", "95% or more"]];
const PAGE = 30;

function reasons(signals) {
  const weighty = Object.entries(signals).filter(([, part]) => Math.abs(part) >= 0.05).sort((a, b) => b[1] - a[1]);
  return h("ul.reasons", weighty.map(([name, part]) =>
    h(part < 0 ? "li.against" : "li", `${SIGNALS[name] ?? name} ${part > 0 ? "+" : "−"}${Math.abs(part).toFixed(1)}`)));
}

function hit(item) {
  const opens = ["fact", "entity"].includes(item.kind);
  return h("li.hit",
    h(".score", item.score.toFixed(1)),
    h("div",
      h("p", item.speaker && h("b", `${item.speaker}: `), opens ? link(item.kind, item.id, item.text) : said(item.text)),
      h(".meta", badge(item.kind), item.status && item.status !== "current" && badge(item.status), day(item.at, item.precision),
        item.document && said(item.document.name), item.channel !== "_global" && item.channel && said(item.channel)),
      reasons(item.signals)));
}

function search(channels) {
  const query = h("input", { type: "search", placeholder: "Ask the memory: Where do I live?", "aria-label": "Question", required: true });
  const channel = select("Search in", [["*", "All channels"], ...channels], () => {});
  const results = h("div");
  const showing = latest();
  const onsubmit = () => {
    const body = { query: query.value, channel: channel.value, explain: true, reinforce: false };
    return showing(own("POST", "/recall", { body }), (found) => fill(results,
      found.degraded.length > 0 && h("p.problem", `Answered without ${found.degraded.join(", ")}.`),
      found.items.length ? h("ol.hits", found.items.map(hit)) : empty("Nothing relevant is remembered.")));
  };
  return card("Search", h("form.row", { onsubmit }, query, channel, h("button.primary", "Search")), results);
}

async function facts(channels) {
  const list = h("div");
  const showing = latest();
  const load = (shown = [], cursor = null) => {
    const filters = { channel: channel.value, status: status.value, min_confidence: confidence.value };
    return showing(own("GET", "/facts", { ...filters, newest_first: true, limit: PAGE, cursor }), (page) => {
      const all = [...shown, ...page.items];
      const rows = all.map((fact) => [
        link("fact", fact.id, fact.text), link("entity", fact.subject_id, fact.subject), said(fact.channel),
        badge(fact.status), `${Math.round(100 * fact.confidence)}%`, day(fact.occurred_at, fact.precision),
      ]);
      fill(list, all.length ? table(["Fact", "About", "Channel", "Status", "Sure", "Since"], rows) : empty("No fact fits."),
        page.next && button("Show more", () => load(all, page.next)));
    });
  };
  const channel = select("Channel", [["", "All channels"], ...channels], () => load());
  const status = select("Status", STATUSES, () => load());
  const confidence = select("Confidence", CONFIDENCES, () => load());
  await load();
  return card("Facts", h(".row", channel, status, confidence), list);
}

function strategy(found) {
  return h("li", said(found.task), h(".meta", h("code", found.tools.join(" → ")),
    `worked ${found.successes} of ${found.successes + found.failures}`));
}

export default async function memory() {
  const [channels, index, strategies] = await Promise.all([
    items("/channels"), own("GET", "/index", { channel: "*", limit: 12 }), items("/strategies", { limit: 20 }),
  ]);
  const names = channels.map((channel) => channel.name);
  const counts = channels.map((channel) => [said(channel.name), channel.turns.toLocaleString("en"), channel.facts.toLocaleString("en")]);
  const entities = index.entities.map((node) => h("li.spread", link("entity", node.id, node.name), badge(node.type, "plain")));
  return h(".columns",
    h(".stack", search(names), await facts(names)),
    h("aside.stack",
      card("Channels", counts.length ? table(["Channel", "Turns", "Facts"], counts) : empty("Nothing is stored yet.")),
      card("Heaviest entities", entities.length ? h("ul.list", entities) : empty("None yet.")),
      card("Strategies", strategies.length ? h("ul.list", strategies.map(strategy))
        : empty("None yet. They are learned from tool calls and their outcomes."))));
}
