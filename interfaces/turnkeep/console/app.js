// Signing in, the header, and which page is shown.

import { button, clearNotices, form } from "./actions.js";
import { call, session } from "./api.js";
import { backlog, updateBacklog } from "./backlog.js";
import { fill, h } from "./dom.js";
import { checkedField, parseKey } from "./fields.js";
import { Region } from "./loading.js";
import { showConversation, showConversations } from "./pages/conversations.js";
import { showEntity } from "./pages/entity.js";
import { showFact } from "./pages/fact.js";
import { showGraph } from "./pages/graph.js";
import { showMemory } from "./pages/memory.js";
import { showReview } from "./pages/review.js";
import { showSettings } from "./pages/settings.js";
import { showTrash } from "./pages/trash.js";
import { showTrial } from "./pages/trial.js";
import { showTurn } from "./pages/turn.js";
import { hiddenTitle, hint } from "./parts.js";
import { readRoute } from "./routes.js";

/** @type {Record<string, { show: (route: Route) => Promise<Content>, tab?: string }>} */
const PAGES = {
  memory: { show: showMemory, tab: "Memory" },
  conversations: { show: showConversations, tab: "Conversations" },
  graph: { show: showGraph, tab: "Graph" },
  try: { show: showTrial, tab: "Try it" },
  review: { show: showReview, tab: "Review" },
  trash: { show: showTrash, tab: "Trash" },
  settings: { show: showSettings, tab: "Settings" },
  conversation: { show: showConversation },
  entity: { show: showEntity },
  fact: { show: showFact },
  turn: { show: showTurn },
};
const POLL_MS = 5000;

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = new Region(/** @type {HTMLElement} */ (document.querySelector("main")));
const brand = h("a", { class: "brand", href: "#/memory" }, h("img", { src: "console/icon.svg", alt: "" }), "Turnkeep");

/** @param {string} [reason] */
function signOut(reason = "") {
  sessionStorage.clear();
  session.caller = null;
  clearNotices();
  const input = h("input", { type: "password", id: "key", autocomplete: "off" });
  const field = checkedField(input, parseKey);
  const submit = () => {
    session.key = field.read() ?? "";
    return session.key && signIn();
  };
  fill(header, brand);
  main.show(
    form(
      submit,
      "card sign-in",
      h("h1", {}, "See and steer the memory"),
      h("label", { for: "key" }, "API key"),
      field.element,
      h("button", { class: "primary" }, "Sign in"),
      hint(h("code", {}, "turnkeep env"), " prints the root key. It is kept in this tab only."),
    ),
  );
  field.refuse(reason);
  input.focus();
}

/** @param {Api<"Caller">} caller @returns {Promise<string[]>} */
async function listUsers(caller) {
  if (caller.scope !== "admin" || !caller.all_users) return caller.user ? [caller.user, ...caller.other_users] : [];
  /** @type {Page<Api<"KnownUser">>} */
  const page = await call("GET", "/users", { limit: 1000 });
  return page.items.map((user) => user.name).sort();
}

/** If the service is away, the key is kept and a retry is offered. */
function signIn() {
  fill(header, brand, button("Sign out", signOut, "quiet"));
  return main.load(async (isWanted) => {
    /** @type {Api<"Caller">} */
    const caller = await call("GET", "/caller");
    const users = await listUsers(caller);
    if (!isWanted()) return null;
    if (caller.scope === "public" || caller.channels) {
      signOut("The console needs a key that can read every channel.");
      return null;
    }
    session.caller = caller;
    const mayKeepUser = session.user && (caller.all_users || users.includes(session.user));
    session.user = mayKeepUser ? session.user : (users[0] ?? "");
    drawHeader(caller, users);
    turnPage();
    return null;
  });
}

/** @param {Api<"Caller">} caller @param {string[]} users */
function drawHeader(caller, users) {
  const isFixed = !caller.all_users && users.length === 1;
  const user = h("input", { list: "users", value: session.user, readonly: isFixed });
  user.addEventListener("change", () => {
    session.user = user.value;
    // An id or a search in the address belongs to the user before.
    const { page } = readRoute();
    history.replaceState(null, "", `#/${PAGES[page]?.tab ? page : "memory"}`);
    turnPage();
  });
  const tabs = Object.entries(PAGES).map(([name, { tab }]) => tab && h("a", { href: `#/${name}` }, tab));
  const flower = caller.flower_url?.match(/^https?:.*/)?.[0];
  fill(
    header,
    brand,
    h("nav", { "aria-label": "Pages" }, tabs),
    h("label", { class: "user" }, "User", user),
    h(
      "datalist",
      { id: "users" },
      users.map((name) => h("option", { value: name })),
    ),
    backlog,
    flower && h("a", { href: flower, target: "_blank", rel: "noreferrer" }, "Flower"),
    button("Sign out", signOut, "quiet"),
  );
  updateBacklog();
}

function turnPage() {
  if (!session.caller) return;
  const { page, id, query } = readRoute();
  const name = Object.hasOwn(PAGES, page) ? page : "memory";
  for (const tab of header.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.getAttribute("href") === `#/${name}` ? "page" : null;
  }
  if (!session.user && name !== "settings") {
    const nobody = "No user has anything stored yet. Publish a turn, or run `turnkeep demo`.";
    main.show(hiddenTitle("No user"), hint(session.isAdmin ? nobody : "Type a user's name above to see their memory."));
    return;
  }
  const { hash } = location;
  /** @type {() => Promise<Content>} */
  const make = () => PAGES[name].show({ id, query, reload });
  // A change can end after its page has been left.
  const reload = async () => (session.caller && location.hash === hash ? main.refresh(make) : undefined);
  main.load(make);
}

async function poll() {
  const { caller } = session;
  if (!caller || document.hidden) return;
  updateBacklog();
  if (!session.user && (await listUsers(caller).catch(() => [])).length && session.caller && !session.user) signIn();
}

session.onRefused = signOut;
addEventListener("hashchange", turnPage);
setInterval(poll, POLL_MS);
if (session.key) signIn();
else signOut();
