// What waits for a person: facts in dispute or in doubt, entities that may be one, and dead letters.

import { changeButton } from "../actions.js";
import { call, callForUser, get, getIfThere, pathOfUser, session } from "../api.js";
import { box, h } from "../dom.js";
import { pagedList } from "../loading.js";
import { badge, card, columns, day, hiddenTitle, hint, link, list, said } from "../parts.js";
import { pathOf } from "./removal.js";

/** @typedef {Api<"Review">} Review */
/** @typedef {() => unknown} After */

const PAGE_SIZE = 25;
const MOST_RAW_CHARS = 2000;

/** @param {Review} review @param {string} label @param {string} decision @param {After} after */
function decideButton(review, label, decision, after) {
  return changeButton(label, () => callForUser("POST", `/reviews/${review.id}`, { body: { decision } }), {
    done: "Settled.",
    after,
  });
}

/** @param {Review} review @param {Content[]} sides @param {Content[]} buttons */
const showCase = (review, sides, buttons) =>
  box("case", box("pair", sides), box("row spread", hint(review.reason), box("row", buttons)));

/** @param {Api<"Fact">} fact @param {number} at */
function showSide({ id, text, speaker, occurred_at, precision }, at) {
  const notes = box(
    "meta",
    at ? "Newer" : "Older",
    said(`said by ${speaker ?? session.user}`),
    day(occurred_at, precision),
  );
  return box("side", h("p", {}, link("fact", id, text)), notes);
}

/** @param {Review} review @param {After} after */
function showDispute(review, after) {
  return showCase(review, review.facts.map(showSide), [
    decideButton(review, "Keep the older", "keep_old", after),
    decideButton(review, "Keep the newer", "keep_new", after),
    decideButton(review, "Keep both", "keep_both", after),
  ]);
}

/** @param {Review} review @param {After} after */
function showDoubt(review, after) {
  return showCase(review, review.facts.map(showSide), [
    decideButton(review, "Yes, it is outdated", "keep_new", after),
    decideButton(review, "No, both hold", "keep_both", after),
  ]);
}

/** @param {Review} review @param {After} after */
function showSuggestion(review, after) {
  const sides = review.entities.map(({ id, name, summary }) =>
    box("side", h("p", {}, link("entity", id, name)), box("hint clipped", said(summary ?? ""))),
  );
  return showCase(review, sides, [
    decideButton(review, "Merge", "merge", after),
    decideButton(review, "Keep apart", "separate", after),
  ]);
}

/** @param {Api<"DeadLetter">} letter @param {string} path @param {After} after */
function showLetter({ id, stage, reason, raw, created_at, turn }, path, after) {
  const confirm = "Drop this dead letter? It cannot be replayed afterwards.";
  return box(
    "case",
    h("p", {}, badge(stage, "disputed"), " ", said(reason)),
    raw && h("pre", { dir: "auto" }, raw.slice(0, MOST_RAW_CHARS)),
    box(
      "row spread",
      box("meta", day(created_at), turn && said(`turn ${turn}`)),
      box(
        "row",
        changeButton("Replay", () => call("POST", `${path}/${id}/replay`), { done: "It is on its way again.", after }),
        changeButton("Drop", () => call("DELETE", `${path}/${id}`), {
          done: "Dropped.",
          after,
          confirm,
          look: "danger",
        }),
      ),
    ),
  );
}

/** The entity that stays may have taken the other's name, so its own earlier name is looked up.
 * @param {Api<"PastMerge">} merge @param {After} after */
async function showMerge({ id, name, into, into_name }, after) {
  /** @type {Api<"Entity"> | null} */
  const kept = name === into_name ? await getIfThere(pathOf("entity", into)) : null;
  const other = kept ? kept.aliases.filter((alias) => alias !== name).join(", ") || "a namesake" : name;
  const unmerge = () => callForUser("POST", `${pathOf("entity", id)}/unmerge`);
  return box(
    "spread",
    h("span", {}, said(other), " → ", link("entity", into, into_name)),
    changeButton("Un-merge", unmerge, { done: "They are two again.", after }),
  );
}

/** @param {string | null} cursor */
async function fetchMerges(cursor) {
  /** @type {Page<Api<"PastMerge">>} */
  const { items } = await get("/merges");
  const end = Number(cursor) + PAGE_SIZE;
  return { items: items.slice(Number(cursor), end), next: end < items.length ? String(end) : null };
}

/** @param {string | null} cursor */
async function fetchOwnerless(cursor) {
  /** @type {Page<Api<"DeadLetter">>} */
  const page = await call("GET", "/dead-letters", { limit: 200, cursor });
  return { ...page, items: page.items.filter((letter) => !letter.user) };
}

export async function showReview() {
  /** @type {After[]} */
  const reloads = [];
  // One decision can settle or raise others.
  const reloadAll = () => Promise.all(reloads.map((reload) => reload()));

  /**
   * @template Item
   * @param {string} heading @param {(cursor: string | null) => Promise<Page<Item>>} fetchPage
   * @param {(item: Item, after: After) => Content | Promise<Content>} show @param {string} whenEmpty
   */
  function showList(heading, fetchPage, show, whenEmpty) {
    const paged = pagedList(
      fetchPage,
      async (items) => list(await Promise.all(items.map((item) => show(item, reloadAll)))),
      whenEmpty,
    );
    reloads.push(paged.reload);
    return card(heading, paged.element);
  }

  /** @param {string} path @param {string} [kind] @returns {(cursor: string | null) => Promise<any>} */
  const fetchFrom = (path, kind) => (cursor) => get(path, { kind, limit: PAGE_SIZE, cursor });
  /** @param {string} path @returns {(letter: Api<"DeadLetter">, after: After) => Content} */
  const showLetterAt = (path) => (letter, after) => showLetter(letter, path, after);
  return columns(
    [
      hiddenTitle("Review"),
      showList("Disputed facts", fetchFrom("/reviews", "dispute"), showDispute, "No facts are in dispute."),
      showList("Probably outdated", fetchFrom("/reviews", "outdated"), showDoubt, "No fact is in doubt."),
      showList("Merge suggestions", fetchFrom("/reviews", "merge"), showSuggestion, "No entities look alike."),
      showList(
        "Dead letters",
        fetchFrom("/dead-letters"),
        showLetterAt(pathOfUser("/dead-letters")),
        "Every turn got through.",
      ),
      session.isAdmin &&
        showList("Entries of no known user", fetchOwnerless, showLetterAt("/dead-letters"), "There are none."),
    ],
    showList("Merged", fetchMerges, showMerge, "No entities have been merged."),
  );
}
