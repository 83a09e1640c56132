// One turn, with the facts that it gave.

import { get } from "../api.js";
import { box, h } from "../dom.js";
import { pagedList } from "../loading.js";
import { card, columns, day, details, link, said, showMetadata, title } from "../parts.js";
import { go } from "../routes.js";
import { showFactTable } from "./memory.js";
import { eraseButton, pathOf, trashButton } from "./removal.js";

/** @param {Route} route */
export async function showTurn({ id }) {
  /** @type {Api<"StoredTurn">} */
  const turn = await get(pathOf("turn", id));
  const facts = pagedList(
    (cursor) => get("/facts", { turn: id, status: "all", cursor }),
    showFactTable,
    "It gave no fact.",
  );
  const described = details({
    Conversation: link("conversation", turn.conversation, turn.conversation),
    Channel: said(turn.channel),
    Said: day(turn.at),
    Expires: day(turn.expires_at),
    "Sent by": said(`${turn.writer}, by ${turn.door}`),
    Id: said(turn.id),
    Metadata: showMetadata(turn.metadata),
  });
  return columns(
    [
      title(["A turn of ", said(turn.speaker ?? `the ${turn.role}`)]),
      box(
        "row",
        trashButton("turn", id, () => go("trash")),
        eraseButton("turn", id, () => go("memory")),
      ),
      card("What was said", h("blockquote", { dir: "auto" }, turn.content)),
      card("Its facts", facts.element),
    ],
    card("Details", described),
  );
}
