// Signing in, the header, and which page is shown.

import { call, own, session } from "./api.js";
import { button, count, empty, fill, guarded, h, latest } from "./dom.js";
import entity from "./entity.js";
import fact from "./fact.js";
import graph from "./graph.js";
import memory from "./memory.js";
import review from "./review.js";
import settings from "./settings.js";

const PAGES = { memory, graph, review, settings, entity, fact };
const TABS = { memory: "Memory", graph: "Graph", review: "Review", settings: "Settings" };
const BACKLOG_EVERY_MS = 5000;

const header = document.querySelector("header");
const main = document.querySelector("main");
const backlog = h("span.backlog");
const showing = latest();
const brand = () => h("a.brand", { href: "#/memory" }, h("img", { src: "console/icon.svg", alt: "" }), "Turnkeep");

function signIn(problem) {
  session.key = session.caller = null;
  const key = h("input", { type: "password", id: "key", required: true, autocomplete: "off" });
  const onsubmit = () => {
    session.key = key.value.trim();
    return start();
  };
  fill(header, brand());
  fill(main, h("form.card.sign-in", { onsubmit },
    h("h1", "See and steer the memory"),
    h("label", { for: "key" }, "API key"), key,
    problem && h("p.problem", { role: "alert" }, problem),
    h("button.primary", "Sign in"),
    h("p.hint", h("code", "turnkeep env"), " prints the root key. It is kept in this tab only.")));
  key.focus();
}

function age(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

async function showBacklog() {
  if (!session.caller || document.hidden || !(session.isAdmin || session.user)) return;
  const left = await (session.isAdmin ? call : own)("GET", "/backlog").catch(() => null);
  const oldest = left && Math.max(left.oldest_pending_seconds, left.graph_lag_seconds);
  const waiting = left && left.pending + left.graph_pending;
  backlog.dataset.state = !left || oldest > 300 ? "bad" : waiting ? "busy" : "idle";
  if (!left) fill(backlog, "No answer");
  else fill(backlog, waiting ? `Backlog: ${count(waiting, "item")}, oldest ${age(oldest)}` : "Backlog: empty");
}

function showPage() {
  if (!session.caller) return null;
  const [, asked, id = ""] = location.hash.split("/");
  const name = Object.hasOwn(PAGES, asked) ? asked : "memory";
  for (const tab of header.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.hash === `#/${name in TABS ? name : "memory"}` ? "page" : null;
  }
  const page = session.user || name === "settings"
    ? PAGES[name](encodeURIComponent(id), showPage).catch((error) => h("p.problem", { role: "alert" }, error.message))
    : empty("No user has anything stored yet. Publish a turn, or run `turnkeep demo`.");
  return showing(page, (content) => fill(main, content));
}

// The old page goes at once, so that nobody types into a page that is about to be replaced.
function turnPage() {
  if (session.caller) fill(main, h("p.empty.loading", "Loading…"));
  return showPage();
}

async function start() {
  try {
    session.caller = await call("GET", "/caller");
  } catch (error) {
    return signIn(error.message);
  }
  const { caller } = session;
  const known = session.isAdmin ? (await call("GET", "/users", { limit: 1000 })).items.map((user) => user.name).sort() : [];
  session.user = caller.user || session.user || known[0] || "";
  const onchange = (event) => {
    session.user = event.target.value;
    if (/^#\/(entity|fact)\//.test(location.hash)) location.hash = "#/memory";
    else turnPage();
  };
  fill(header, brand(),
    h("nav", Object.entries(TABS).map(([name, title]) => h("a", { href: `#/${name}` }, title))),
    h("label.user", "User", h("input", { list: "users", value: session.user, onchange, readonly: Boolean(caller.user) })),
    h("datalist", { id: "users" }, known.map((name) => h("option", { value: name }))),
    backlog,
    /^https?:/.test(caller.flower_url) && h("a", { href: caller.flower_url, target: "_blank", rel: "noreferrer" }, "Flower"),
    button("Sign out", () => signIn(), ".quiet"));
  showBacklog();
  return turnPage();
}

addEventListener("hashchange", guarded(turnPage));
setInterval(showBacklog, BACKLOG_EVERY_MS);
guarded(session.key ? start : () => signIn())();
