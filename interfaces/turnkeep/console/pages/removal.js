// The buttons that trash, restore and erase, which are the same for every kind of thing.

import { changeButton } from "../actions.js";
import { callForUser } from "../api.js";

/** @param {string} kind @param {string} id */
export const pathOf = (kind, id) => `/${kind === "entity" ? "entities" : `${kind}s`}/${encodeURIComponent(id)}`;

/** @param {string} kind @param {string} id @param {() => unknown} after */
export function trashButton(kind, id, after) {
  return changeButton("Move to trash", () => callForUser("DELETE", pathOf(kind, id)), {
    done: "It is in the trash.",
    after,
  });
}

/** @param {string} kind @param {string} id @param {() => unknown} after @param {string} [label] */
export function restoreButton(kind, id, after, label = "Restore") {
  return changeButton(label, () => callForUser("POST", `${pathOf(kind, id)}/restore`), {
    done: "It is restored.",
    after,
  });
}

/** @param {string} kind @param {string} id @param {() => unknown} after */
export function eraseButton(kind, id, after) {
  const confirm = `Erase this ${kind}, and all that rests on it alone? This cannot be undone.`;
  const erase = () => callForUser("DELETE", pathOf(kind, id), { permanent: true });
  return changeButton("Erase", erase, { done: "It is erased.", after, confirm, look: "danger" });
}
