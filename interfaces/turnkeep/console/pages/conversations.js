// Conversations with their summaries, and one conversation's turns.

import { get } from "../api.js";
import { box, h } from "../dom.js";
import { pagedList } from "../loading.js";
import { badge, card, columns, count, day, hiddenTitle, hint, link, list, said, title } from "../parts.js";
import { go } from "../routes.js";
import { eraseButton, pathOf, trashButton } from "./removal.js";

/** @param {Api<"Conversation">} conversation */
function showOutline({ id, turns, last_at, memory, archived_at, summary }) {
  return box(
    "case",
    box(
      "row",
      h("b", {}, link("conversation", id, id)),
      box("meta", count(turns, "turn"), day(last_at)),
      !memory && badge("memory off"),
      archived_at && badge("archived"),
    ),
    summary && h("p", {}, said(summary)),
  );
}

export async function showConversations() {
  const conversations = pagedList(
    (cursor) => get("/conversations", { channel: "*", order: "newest", limit: 20, cursor }),
    (items) => list(items.map(showOutline)),
    "Nothing has been said yet.",
  );
  return [hiddenTitle("Conversations"), card("Conversations, newest first", conversations.element)];
}

/** @param {Api<"StoredTurn">} turn */
function showLine({ id, speaker, role, at, content }) {
  return [
    box("meta", h("b", {}, said(speaker ?? role)), day(at), link("turn", id, "Open")),
    h("blockquote", { dir: "auto" }, content),
  ];
}

/** @param {Route} route */
export async function showConversation({ id }) {
  /** @type {Api<"Conversation">} */
  const { summary } = await get(pathOf("conversation", id), { channel: "*" });
  const turns = pagedList(
    (cursor) => get("/turns", { conversation: id, limit: 50, cursor }),
    (items) => list(items.map(showLine)),
    "It has no turns.",
  );
  return columns(
    [
      title(said(id)),
      box(
        "row",
        trashButton("conversation", id, () => go("trash")),
        eraseButton("conversation", id, () => go("conversations")),
      ),
      card("Turns", turns.element),
    ],
    card("Summary", summary ? h("p", {}, said(summary)) : hint("There is nothing to sum up.")),
  );
}
