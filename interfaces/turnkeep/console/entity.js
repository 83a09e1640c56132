// One entity: its summaries side by side, its timeline, and its dossier.

import { items, own } from "./api.js";
import { badge, button, card, count, day, empty, fill, h, link, notify, said, select } from "./dom.js";

const PUBLIC_TYPES = ["organization", "local_business", "project", "concept"];
const MOST_FACTS = 1000;

function summary(entity, channel, audience, found, reload) {
  const title = audience === "private" ? "Private summary" : "Public summary";
  if (audience === "public" && !PUBLIC_TYPES.includes(entity.base_type)) {
    return card(title, empty("Only organizations, businesses, projects and concepts have one."));
  }
  const path = `/entities/${entity.id}/summaries/${audience}/pin`;
  const text = h("textarea", { rows: 8, dir: "auto", value: found?.text ?? "", "aria-label": `${title} text`, placeholder: "Nothing yet." });
  const change = (method, options, done) => async () => {
    await own(method, path, options());
    notify(done);
    await reload();
  };
  return card(title, text, h(".row",
    button("Pin this wording", change("PUT", () => ({ body: { text: text.value, channel } }), "Pinned.")),
    found?.pinned_until && [
      button("Unpin", change("DELETE", () => ({ channel: found.channel }), "It is written from the facts again.")),
      h("span.hint", "Pinned until ", day(found.pinned_until)),
    ]));
}

// A plan is true from when it is made, so nothing begins later than it was learned.
const begins = (fact) => Math.min(Date.parse(fact.occurred_at), Date.parse(fact.learned_at));
const ends = (fact) => (fact.ended_at ? Date.parse(fact.ended_at) : Infinity);

function timeline(all) {
  const facts = all.filter((fact) => fact.validity !== "retracted");
  if (!facts.length) return card("Timeline", empty("No facts in this channel's view."));
  const moments = [...new Set(facts.flatMap((fact) => [begins(fact), ends(fact)]))].filter(Number.isFinite).sort((a, b) => a - b);
  const label = h("output");
  const rows = facts.map((fact) => h("li", day(fact.occurred_at, fact.precision), link("fact", fact.id, fact.text),
    fact.ended_at && h("span.hint", "until ", day(fact.ended_at))));
  const show = () => {
    const moment = moments[slider.value] ?? Date.now();
    const states = facts.map((fact) => (begins(fact) > moment ? "later" : ends(fact) <= moment ? "ended" : "holds"));
    rows.forEach((row, at) => { row.dataset.state = states[at]; });
    const holding = count(states.filter((state) => state === "holds").length, "fact");
    fill(label, "As of ", slider.value < moments.length ? day(new Date(moment).toISOString()) : "now", `: ${holding}`);
  };
  const slider = h("input", { type: "range", min: 0, max: moments.length, value: moments.length, "aria-label": "As of", oninput: show });
  show();
  return card("Timeline", h(".row.slider", slider, label), h("ol.timeline", rows),
    all.length === MOST_FACTS && h("p.hint", `These are the latest ${count(MOST_FACTS, "fact")}.`));
}

function dossier(found) {
  const line = ({ text, facts }) => h("li", facts.length ? link("fact", facts[0], text) : said(text));
  return found.sections.length > 0 && card("Dossier", found.sections.map((part) => [h("h3", part.title), h("ul.list", part.lines.map(line))]));
}

// The channels whose view knows the entity. What `_global` knows, they all know.
async function channelsKnowing(id) {
  const knows = (channel) => own("GET", `/entities/${id}`, { channel }).then(() => true, (error) => {
    if (error.status !== 404) throw error;
    return false;
  });
  const all = (await items("/channels")).map((channel) => channel.name);
  if (await knows("_global")) return all;
  const known = await Promise.all(all.map(knows));
  return all.filter((_, at) => known[at]);
}

export default async function entity(id) {
  const channels = await channelsKnowing(id);
  const page = h("div");
  const load = async (channel) => {
    const path = `/entities/${id}`;
    const [found, summaries, history, arranged] = await Promise.all([
      own("GET", path, { channel }), items(`${path}/summaries`, { channel }),
      own("GET", `${path}/timeline`, { channel, limit: MOST_FACTS }), own("GET", "/dossier", { entity: id, channel, limit: 30 }),
    ]);
    const both = ["private", "public"].map((audience) =>
      summary(found, channel, audience, summaries.find((one) => one.audience === audience), () => load(channel)));
    fill(page, h(".columns",
      h(".stack",
        h(".title", h("h1", said(found.name)), badge(found.type, "plain"), found.roles.map((role) => badge(role, "plain")),
          found.trashed_at && badge("trashed")),
        h(".row", select("Channel", channels, (event) => load(event.target.value), channel), link("graph", found.id, "Show in the graph"),
          found.aliases.length > 0 && h("span.hint", "Also called ", said(found.aliases.join(", ")))),
        h(".pair", both), timeline(history.facts)),
      h("aside.stack", dossier(arranged))));
  };
  await load(channels.includes("_global") ? "_global" : channels[0]);
  return page;
}
