// One fact, with the words that it came from.

import { items, own } from "./api.js";
import { badge, button, card, day, empty, h, link, notify, said } from "./dom.js";

const MOST_SOURCES = 20;

async function source({ turn: id, start, end, document }) {
  const turn = await own("GET", `/turns/${encodeURIComponent(id)}`).catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (!turn) return empty("This turn is in the trash.");
  // Offsets count code points, where a string's own indices count UTF-16 units.
  const letters = Array.from(turn.content);
  const part = (from, to) => letters.slice(from, to).join("");
  const place = document ? `${document.name}${document.page ? `, page ${document.page}` : ""}` : turn.conversation;
  return h("figure",
    h("blockquote", { dir: "auto" }, part(0, start), h("mark", part(start, end)), part(end)),
    h("figcaption.meta", said(turn.speaker ?? turn.role), day(turn.at), said(place)));
}

export default async function fact(id, refresh) {
  const path = `/facts/${id}`;
  const [found, links] = await Promise.all([own("GET", path), items(`${path}/links`)]);
  const successor = found.superseded_by && await own("GET", `/facts/${found.superseded_by}`);
  const act = (label, method, rest, body, done) => button(label, async () => {
    await own(method, path + rest, { body });
    notify(done);
    await refresh();
  });
  const actions = {
    trashed: () => [act("Restore", "POST", "/restore", undefined, "Restored.")],
    superseded: () => [act("It still holds", "POST", "/reinstate", undefined, "It stands again.")],
  }[found.status]?.() ?? [
    act(found.pinned ? "Unpin" : "Pin", "PATCH", "", { pinned: !found.pinned }, found.pinned ? "Unpinned." : "It will not fade."),
    act("No longer true", "POST", "/retire", {}, "It has ended."),
    act("Never true", "POST", "/retire", { retracted: true }, "It is retracted."),
  ];
  if (found.status !== "trashed") actions.push(act("Move to trash", "DELETE", "", undefined, "In the trash."));
  const details = {
    About: link("entity", found.subject_id, found.subject),
    Channel: said(found.channel),
    Kind: `${found.kind}, ${found.domain}`,
    Since: day(found.occurred_at, found.precision),
    Until: day(found.ended_at),
    "Replaced by": successor && link("fact", successor.id, successor.text),
    Learned: day(found.learned_at),
    Confidence: `${Math.round(100 * found.confidence)}%`,
    Weight: found.weight.toFixed(2),
  };
  return h(".columns",
    h(".stack",
      h(".title", h("h1", said(found.text)), badge(found.validity === "retracted" ? "retracted" : found.status)),
      h(".row", actions),
      card("Where it was said", await Promise.all(found.sources.slice(-MOST_SOURCES).map(source)))),
    h("aside.stack",
      card("Details", h("dl", Object.entries(details).map(([name, value]) => value && [h("dt", name), h("dd", value)]))),
      links.length > 0 && card("Linked facts", h("ul.list", links.map(({ fact: other }) => h("li", link("fact", other.id, other.text)))))));
}
