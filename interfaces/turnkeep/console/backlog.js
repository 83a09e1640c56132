// The header's note of how much work is waiting.

import { call, get, session } from "./api.js";
import { h } from "./dom.js";
import { count } from "./parts.js";

const LATE_SECONDS = 300;

export const backlog = h("span", { class: "backlog" });

/** @param {number} seconds */
function describeAge(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/** @param {Api<"Backlog"> | null} left */
function describeBacklog(left) {
  if (!left) return ["bad", "No answer"];
  const waiting = left.pending + left.graph_pending;
  const oldest = Math.max(left.oldest_pending_seconds, left.graph_lag_seconds);
  if (!waiting) return ["idle", "Backlog: empty"];
  return [oldest > LATE_SECONDS ? "bad" : "busy", `Backlog: ${count(waiting, "item")}, oldest ${describeAge(oldest)}`];
}

export async function updateBacklog() {
  if (!session.isAdmin && !session.user) return;
  const left = await (session.isAdmin ? call("GET", "/backlog") : get("/backlog")).catch(() => null);
  [backlog.dataset.state, backlog.textContent] = describeBacklog(left);
}
