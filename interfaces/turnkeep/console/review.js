// What waits for a person: disputed facts, entities that may be one, and dead letters.

import { call, items, own, ownPath, session } from "./api.js";
import { badge, button, card, day, empty, h, link, notify, said } from "./dom.js";

export default async function review(_, refresh) {
  // An admin also sees the entries that name no user.
  const letters = session.isAdmin ? "/dead-letters" : ownPath("/dead-letters");
  const [waiting, merges, dead] = await Promise.all([items("/reviews"), items("/merges"), call("GET", letters)]);
  const act = (label, request, done) => button(label, async () => {
    await request();
    notify(done);
    await refresh();
  });
  const decide = (item, label, decision) => act(label, () => own("POST", `/reviews/${item.id}`, { body: { decision } }), "Settled.");

  const dispute = (item) => h("li.case",
    h(".pair", item.facts.map((fact, at) => h(".side",
      h("p", link("fact", fact.id, fact.text)), h(".meta", at ? "Newer" : "Older", day(fact.occurred_at, fact.precision)),
      decide(item, at ? "Keep the newer" : "Keep the older", at ? "keep_new" : "keep_old")))),
    h(".row.spread", h("span.hint", item.reason), decide(item, "Keep both", "keep_both")));
  const suggestion = (item) => h("li.case",
    h(".pair", item.entities.map((entity) => h(".side", h("p", link("entity", entity.id, entity.name)), h("p.hint.clipped", said(entity.summary ?? ""))))),
    h(".row.spread", h("span.hint", item.reason), h(".row", decide(item, "Merge", "merge"), decide(item, "Keep apart", "separate"))));
  const letter = (item) => h("li.case",
    h("p", badge(item.stage, "disputed"), " ", said(item.reason)),
    item.raw && h("pre", { dir: "auto" }, item.raw.slice(0, 2000)),
    h(".row.spread", h(".meta", day(item.created_at), item.user && said(item.user), item.turn && said(`turn ${item.turn}`)), h(".row",
      act("Replay", () => call("POST", `${letters}/${item.id}/replay`), "It is on its way again."),
      act("Drop", () => call("DELETE", `${letters}/${item.id}`), "Dropped."))));
  const merge = (item) => h("li.spread", h("span", said(item.name), " → ", link("entity", item.into, item.into_name)),
    act("Un-merge", () => own("POST", `/entities/${item.id}/unmerge`), "They are two again."));

  const listed = (title, found, show, none) => card(title, found.length ? h("ul.list", found.map(show)) : empty(none));
  return h(".columns",
    h(".stack",
      listed("Disputed facts", waiting.filter((item) => item.kind === "dispute"), dispute, "No facts are in dispute."),
      listed("Merge suggestions", waiting.filter((item) => item.kind === "merge"), suggestion, "No entities look alike."),
      listed("Dead letters", dead.items, letter, "Every turn got through.")),
    h("aside.stack", listed("Merged", merges.slice(0, 100), merge, "No entities have been merged.")));
}
