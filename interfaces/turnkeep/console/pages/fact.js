// One fact: the words that it came from, its history, and the ways to put it right.

import { changeButton, form, notify, perform } from "../actions.js";
import { callForUser, get, getIfThere, session } from "../api.js";
import { box, h } from "../dom.js";
import { checkedField, parseWords } from "../fields.js";
import { pagedList } from "../loading.js";
import {
  badge,
  card,
  columns,
  day,
  details,
  hint,
  link,
  list,
  percent,
  said,
  showMetadata,
  statusOf,
  title,
} from "../parts.js";
import { go } from "../routes.js";
import { eraseButton, pathOf, restoreButton, trashButton } from "./removal.js";

/** @typedef {Api<"Fact">} Fact */

const SOURCES_A_PAGE = 10;

/** @param {Api<"Source">} source */
async function showSource({ turn: id, start, end, document }) {
  /** @type {Api<"StoredTurn"> | null} */
  const turn = await getIfThere(pathOf("turn", id));
  if (!turn) return hint("This turn is in the ", h("a", { href: "#/trash" }, "trash"), ".");
  // Offsets count code points, where a string's own indices count UTF-16 units.
  const letters = Array.from(turn.content);
  const [before, words, after] = [letters.slice(0, start), letters.slice(start, end), letters.slice(end)].map((part) =>
    part.join(""),
  );
  const place = document
    ? [document.name, document.page && `page ${document.page}`].filter(Boolean).join(", ")
    : turn.conversation;
  return h(
    "figure",
    {},
    h("blockquote", { dir: "auto" }, before, h("mark", {}, words), after),
    h(
      "figcaption",
      { class: "meta" },
      said(turn.speaker ?? turn.role),
      day(turn.at),
      said(place),
      link("turn", id, "Open the turn"),
    ),
  );
}

/** The latest first. @param {Fact} fact */
function showSources({ sources }) {
  /** @param {string | null} cursor */
  async function fetchPage(cursor) {
    const end = Number(cursor) + SOURCES_A_PAGE;
    const items = await Promise.all(sources.toReversed().slice(Number(cursor), end).map(showSource));
    return { items, next: end < sources.length ? String(end) : null };
  }
  return card("Where it was said", pagedList(fetchPage, (items) => box("stack", items), "Its turns are gone.").element);
}

/** @param {Fact} fact @param {() => unknown} after */
function showActions(fact, after) {
  const path = pathOf("fact", fact.id);
  const erase = eraseButton("fact", fact.id, () => go("memory"));
  if (fact.status === "trashed") return [restoreButton("fact", fact.id, after), erase];
  const removals = [trashButton("fact", fact.id, after), erase];
  if (fact.status === "superseded") {
    return [
      changeButton("It still holds", () => callForUser("POST", `${path}/reinstate`), {
        done: "It stands again.",
        after,
      }),
      removals,
    ];
  }
  const pin = () => callForUser("PATCH", path, { body: { pinned: !fact.pinned } });
  /** @param {boolean} retracted */
  const retire = (retracted) => () => callForUser("POST", `${path}/retire`, { body: { retracted } });
  return [
    changeButton(fact.pinned ? "Unpin" : "Pin", pin, { done: fact.pinned ? "Unpinned." : "It will not fade.", after }),
    changeButton("No longer true", retire(false), { done: "It has ended.", after }),
    changeButton("Never true", retire(true), { done: "It is retracted, and no longer recalled.", after }),
    removals,
  ];
}

/** @param {Fact} fact @param {Fact} later @param {() => unknown} after */
function showDoubt(fact, later, after) {
  const path = pathOf("fact", fact.id);
  const confirm = () => callForUser("POST", `${path}/retire`, { body: { superseded_by: later.id } });
  return card(
    "Probably outdated",
    h("p", {}, "A later fact seems to replace it: ", link("fact", later.id, later.text)),
    box(
      "row",
      changeButton("Yes, it is outdated", confirm, { done: "It is superseded.", after }),
      changeButton("No, both hold", () => callForUser("POST", `${path}/reinstate`), { done: "Both stand.", after }),
    ),
  );
}

/** @param {Fact} fact */
function showCorrection(fact) {
  const field = checkedField(
    h("input", { value: fact.text, dir: "auto", "aria-label": "What it should say" }),
    parseWords,
  );
  const submit = () => {
    const text = field.read();
    if (text === fact.text) field.refuse("That is what it says now.");
    if (!text || text === fact.text) return null;
    return perform(async () => {
      /** @type {Fact} */
      const correction = await callForUser("PATCH", pathOf("fact", fact.id), { body: { text } });
      notify("It is corrected.");
      go("fact", correction.id);
    });
  };
  return card("Correct it", form(submit, "row top", field.element, h("button", {}, "Correct")));
}

/** @param {Fact} fact */
function showHistory(fact) {
  /** @param {Api<"FactChange">} change */
  const showChange = ({ event, at, fact: changed }) => [
    box("meta", badge(event), day(at)),
    changed ? link("fact", changed.id, changed.text) : hint("A fact that was erased or merged."),
  ];
  const history = pagedList(
    (cursor) => get(`${pathOf("fact", fact.id)}/history`, { limit: 20, cursor }),
    (items) => list(items.map(showChange)),
    "Nothing yet.",
  );
  return card("History", history.element);
}

/** @param {Route} route */
export async function showFact({ id, reload }) {
  /** @type {[Fact, Page<Api<"Link">>]} */
  const [fact, links] = await Promise.all([get(pathOf("fact", id)), get(`${pathOf("fact", id)}/links`)]);
  const laterId = fact.superseded_by ?? fact.maybe_superseded_by;
  /** @type {Fact | null} */
  const later = laterId && (await getIfThere(pathOf("fact", laterId)));
  const canBeCorrected = session.canWrite && fact.status !== "trashed" && fact.validity !== "retracted";
  const described = details({
    About: link("entity", fact.subject_id, fact.subject),
    Channel: said(fact.channel),
    Kind: `${fact.kind}, ${fact.domain}`,
    Since: day(fact.occurred_at, fact.precision),
    Until: day(fact.ended_at),
    "Replaced by": fact.superseded_by && later && link("fact", later.id, later.text),
    Learned: day(fact.learned_at),
    Expires: day(fact.expires_at),
    Confidence: percent(fact.confidence),
    Weight: fact.weight.toFixed(2),
    Metadata: showMetadata(fact.metadata),
  });
  const linked = links.items.map((other) => link("fact", other.fact.id, other.fact.text));
  return columns(
    [
      title(said(fact.text), statusOf(fact)),
      box("row", showActions(fact, reload)),
      fact.maybe_superseded_by && later && showDoubt(fact, later, reload),
      showSources(fact),
      canBeCorrected && showCorrection(fact),
    ],
    [card("Details", described), showHistory(fact), linked.length > 0 && card("Linked facts", list(linked))],
  );
}
