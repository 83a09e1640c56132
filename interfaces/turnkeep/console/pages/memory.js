// The memory page: search, facts, channels, entities and strategies.

import { get, listChannels } from "../api.js";
import { box, h } from "../dom.js";
import { pagedList } from "../loading.js";
import {
  badge,
  card,
  columns,
  day,
  hiddenTitle,
  hint,
  link,
  list,
  percent,
  said,
  select,
  statusOf,
  table,
} from "../parts.js";
import { remember } from "../routes.js";
import { showSearch } from "./search.js";

const STATUSES = [
  ["", "Current and disputed"],
  ["all", "Any status"],
  "current",
  ["superseded", "superseded or retracted"],
  "disputed",
  "archived",
  "trashed",
];
const CONFIDENCES = [
  ["", "Any confidence"],
  ["0.7", "70% or more"],
  ["0.85", "85% or more"],
  ["0.95", "95% or more"],
];

/** @param {Api<"Fact">[]} facts */
export function showFactTable(facts) {
  const rows = facts.map((fact) => [
    link("fact", fact.id, fact.text),
    link("entity", fact.subject_id, fact.subject),
    said(fact.channel),
    statusOf(fact),
    percent(fact.confidence),
    day(fact.occurred_at, fact.precision),
  ]);
  return box("facts", table(["Fact", "About", "Channel", "Status", "Sure", "Since"], rows));
}

/** @param {string[]} channels @param {URLSearchParams} query */
function showFacts(channels, query) {
  const filters = {
    channel: select("Channel", [["", "All channels"], ...channels], query.get("channel")),
    status: select("Status", STATUSES, query.get("status")),
    min_confidence: select("Confidence", CONFIDENCES, query.get("min_confidence")),
  };
  const readFilters = () => Object.fromEntries(Object.entries(filters).map(([name, one]) => [name, one.value]));
  const facts = pagedList(
    (cursor) => get("/facts", { ...readFilters(), newest_first: true, limit: 30, cursor }),
    showFactTable,
    "No fact fits.",
  );
  const row = box("row", Object.values(filters));
  row.addEventListener("change", () => {
    remember(readFilters());
    facts.restart();
  });
  return card("Facts", row, facts.element);
}

/** @param {Api<"Strategy">} strategy */
function showStrategy({ task, tools, successes, failures }) {
  return [said(task), box("meta", h("code", {}, tools.join(" → ")), `worked ${successes} of ${successes + failures}`)];
}

/** @param {Route} route */
export async function showMemory({ query }) {
  /** @type {[Api<"Channel">[], Api<"MemoryIndex">]} */
  const [channels, index] = await Promise.all([listChannels(), get("/index", { channel: "*", limit: 12 })]);
  const names = channels.map((channel) => channel.name);
  const counts = channels.map(({ name, turns, facts }) => [
    said(name),
    turns.toLocaleString("en"),
    facts.toLocaleString("en"),
  ]);
  const entities = index.entities.map((node) =>
    box("spread", link("entity", node.id, node.name), badge(node.type ?? "", "plain")),
  );
  const strategies = pagedList(
    (cursor) => get("/strategies", { limit: 20, cursor }),
    (items) => list(items.map(showStrategy)),
    "None yet. They are learned from tool calls and their outcomes.",
  );
  return columns(
    [hiddenTitle("Memory"), showSearch(names, query), showFacts(names, query)],
    [
      card("Channels", counts.length ? table(["Channel", "Turns", "Facts"], counts) : hint("Nothing is stored yet.")),
      card("Heaviest entities", entities.length ? list(entities) : hint("None yet.")),
      card("Strategies", strategies.element),
    ],
  );
}
