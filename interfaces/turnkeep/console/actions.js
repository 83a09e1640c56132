// Every change goes through `perform`, which guards it while it is in flight, shows progress, and reports how it ended.

import { ApiError, session } from "./api.js";
import { box, h } from "./dom.js";

const NOTICE_MS = 4000;
const notices = /** @type {HTMLElement} */ (document.getElementById("notices"));
const progress = /** @type {HTMLElement} */ (document.getElementById("progress"));

/** Changes run one after another, so that each starts from the result of the last. */
let queue = Promise.resolve();
let waiting = 0;

/** @param {string} text */
export function notify(text) {
  const notice = box("notice", text);
  notices.append(notice);
  setTimeout(() => notice.remove(), NOTICE_MS);
}

export const clearNotices = () => notices.replaceChildren();

/**
 * An error, with a retry if the cause may pass.
 * @param {unknown} error @param {() => unknown} retry @param {Content} [more]
 */
export function showProblem(error, retry, more) {
  const mayPass = error instanceof ApiError && (error.status >= 500 || error.status === 429);
  const message = error instanceof Error ? error.message : String(error);
  return h(
    "div",
    { class: "problem row", role: "alert" },
    h("span", {}, message),
    mayPass && button("Try again", retry),
    more,
  );
}

/** @param {() => Promise<unknown>} action @returns {Promise<void>} It never fails: an error stays until it is dismissed. */
export function perform(action) {
  const { key, user } = session;
  const isSameMemory = () => session.key === key && session.user === user;
  waiting += 1;
  progress.hidden = false;
  queue = queue.then(async () => {
    try {
      if (!isSameMemory()) throw new Error("The user was switched first, so that change was not made.");
      await action();
    } catch (error) {
      if (session.key === key) reportFailure(error, () => isSameMemory() && perform(action));
    } finally {
      waiting -= 1;
      progress.hidden = waiting === 0;
    }
  });
  return queue;
}

/** @param {unknown} error @param {() => unknown} retry */
function reportFailure(error, retry) {
  const notice = box("notice failed");
  const retryOnce = () => {
    notice.remove();
    retry();
  };
  notice.append(
    showProblem(
      error,
      retryOnce,
      button("Dismiss", () => notice.remove()),
    ),
  );
  notices.append(notice);
}

/**
 * Call the handler unless its last call is still running. A disabled control would lose the focus, so it is only marked.
 * @param {HTMLElement} element @param {() => unknown} handler
 */
async function runOnce(element, handler) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await handler();
  } finally {
    element.ariaBusy = null;
  }
}

/** @param {Content} label @param {() => unknown} onClick @param {string} [look] */
export function button(label, onClick, look) {
  const element = h("button", { type: "button", class: look }, label);
  // The second click of a double click may land on another button, which has taken the place of the first.
  element.addEventListener("click", (event) => event.detail <= 1 && runOnce(element, onClick));
  return element;
}

/** @param {() => unknown} onSubmit @param {string} classes @param {Content[]} content */
export function form(onSubmit, classes, ...content) {
  const element = h("form", { class: classes, novalidate: true }, content);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    runOnce(element, onSubmit);
  });
  return element;
}

/**
 * A button that changes the memory. A key that cannot write does not get it.
 * @param {string} label @param {() => Promise<unknown>} change
 * @param {{ done?: string, after?: () => unknown, confirm?: string, look?: string }} outcome
 */
export function changeButton(label, change, { done, after, confirm, look }) {
  const run = async () => {
    await change();
    if (done) notify(done);
    await after?.();
  };
  return session.canWrite && button(label, () => (!confirm || window.confirm(confirm)) && perform(run), look);
}
