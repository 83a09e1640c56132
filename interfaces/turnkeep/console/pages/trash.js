// What is in the trash, to be restored or erased.

import { get } from "../api.js";
import { box } from "../dom.js";
import { pagedList } from "../loading.js";
import { badge, card, day, hiddenTitle, hint, list, said } from "../parts.js";
import { eraseButton, restoreButton } from "./removal.js";

/** @param {Api<"Trashed">} item @param {() => unknown} after */
function showItem({ kind, id, text, erased_after }, after) {
  return box(
    "case spread",
    box("", said(text), box("meta", badge(kind, "plain"), "Erased after", day(erased_after))),
    box("row", restoreButton(kind, id, after), eraseButton(kind, id, after)),
  );
}

export async function showTrash() {
  const trash = pagedList(
    (cursor) => get("/trash", { limit: 50, cursor }),
    (items, reload) => list(items.map((item) => showItem(item, reload))),
    "The trash is empty.",
  );
  return [
    hiddenTitle("Trash"),
    card("In the trash", hint("Restoring something brings back all that went in with it."), trash.element),
  ];
}
