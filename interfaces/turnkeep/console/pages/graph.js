// The graph page: a filter of types, pivoting with breadcrumbs, search, and the trash.

import { button, form, notify, perform } from "../actions.js";
import { ApiError, callForUser, get, getIfThere, session } from "../api.js";
import { box, fill, h } from "../dom.js";
import { COLOURS, Drawing } from "../drawing.js";
import { Region } from "../loading.js";
import { badge, card, count, hiddenTitle, hint, link, list, said } from "../parts.js";
import { remember } from "../routes.js";
import { pathOf, restoreButton, trashButton } from "./removal.js";

/** @typedef {Api<"GraphNode">} GraphNode */
/** @typedef {Api<"GraphView">} View */
/** @typedef {{ id: string, name?: string }} Stop */
/** @typedef {{ hidden: string[], trashed: boolean, trail: Stop[], search: string }} State */

const ROLES = ["self", "family", "friend", "colleague", "provider", "pet"];
const TYPES = Object.keys(COLOURS).filter((type) => !ROLES.includes(type));
const MOST_EDGES_LISTED = 8;

/** @param {string} name */
const showDot = (name) => h("span", { class: "dot", style: `background: ${COLOURS[name] ?? COLOURS.thing}` });

const nameSavedView = () => `turnkeep.graph.${session.user}`;

/** The address wins over the saved view. @param {Route} route @returns {State} */
function readState({ id, query }) {
  const state = {
    hidden: [],
    trashed: false,
    trail: [],
    ...JSON.parse(localStorage.getItem(nameSavedView()) ?? "{}"),
    search: "",
  };
  if (!query.has("hide")) return id ? { ...state, trail: [{ id }] } : state;
  /** @param {string} name */
  const split = (name) => (query.get(name) ?? "").split(",").filter(Boolean);
  return {
    hidden: split("hide"),
    trashed: query.has("trashed"),
    trail: split("trail").map((stop) => ({ id: stop })),
    search: query.get("search") ?? "",
  };
}

class GraphPage {
  #types = h("ul", { class: "list" });
  #crumbs = h("nav", { class: "crumbs", "aria-label": "Breadcrumbs" });
  #selected = box("");
  #shown = new Region();
  #search = h("input", { type: "search", placeholder: "Find an entity", "aria-label": "Find an entity" });
  #drawing = new Drawing((node) => this.#pivot(node), session.canWrite ? (node) => this.#drop(node) : null);
  #state;

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
    this.#search.value = state.search;
    this.#search.addEventListener(
      "input",
      () => !this.#search.value && this.#state.search && this.#change({ search: "" }),
    );
    this.#load();
  }

  /** @param {Partial<State>} changes @returns {Promise<void>} */
  #change(changes) {
    const { hidden, trashed, trail, search } = Object.assign(this.#state, changes);
    if (changes.search === "") this.#search.value = "";
    // The comma keeps the name in the address, which then stands for the whole state.
    remember({
      hide: hidden.join() || ",",
      trashed: trashed ? "1" : "",
      trail: trail.map((stop) => stop.id).join(),
      search,
    });
    return this.#load();
  }

  /** @param {Stop} stop */
  #pivot({ id, name }) {
    const { trail } = this.#state;
    const at = trail.findIndex((stop) => stop.id === id);
    return this.#change({ search: "", trail: at < 0 ? [...trail, { id, name }] : trail.slice(0, at + 1) });
  }

  /** @param {GraphNode} node */
  #drop(node) {
    return perform(async () => {
      try {
        if (node.relationship === "self") throw new Error("The user cannot go to the trash.");
        /** @type {Api<"Receipt">} */
        const { counts } = await callForUser("DELETE", pathOf("entity", node.id));
        notify(`${node.name} is in the trash, with ${count(counts.facts ?? 0, "fact")}.`);
      } finally {
        await this.#load();
      }
    });
  }

  /** @returns {Promise<View>} */
  async #fetchView() {
    const state = this.#state;
    const { hidden, trail, search, trashed } = state;
    for (const stop of trail) stop.name ??= (await getIfThere(pathOf("entity", stop.id)))?.name ?? "…";
    const types = TYPES.filter((type) => !hidden.includes(type));
    try {
      return await get("/graph", {
        type: types.length ? types : "none",
        around: trail.at(-1)?.id,
        search,
        with_trashed: trashed,
      });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404 && trail.length)) throw error;
      // The entity in the middle has gone.
      if (state.trail === trail) state.trail = trail.slice(0, -1);
      return this.#fetchView();
    }
  }

  /** @returns {Promise<void>} */
  #load() {
    return this.#shown.refresh(async (isWanted) => {
      const view = await this.#fetchView();
      if (!isWanted()) return null;
      const state = this.#state;
      state.hidden = state.hidden.filter((type) => !view.nodes.some((node) => node.matches && node.base_type === type));
      const centre = view.nodes.find((node) => node.id === state.trail.at(-1)?.id);
      fill(this.#types, this.#showTypes(view));
      fill(this.#crumbs, this.#showCrumbs());
      fill(this.#selected, centre && this.#showSelected(centre, view));
      this.#drawing.draw(view, centre?.id);
      return this.#showNodes(view);
    });
  }

  /** @param {View} view */
  #showTypes(view) {
    const { hidden } = this.#state;
    return Object.entries(view.types)
      .sort((a, b) => b[1] - a[1])
      .map(([type, number]) => {
        const name = type.replace("_", " ");
        const tick = h("input", { type: "checkbox", checked: !hidden.includes(type), "aria-label": name });
        tick.addEventListener("change", () => {
          const others = this.#state.hidden.filter((one) => one !== type);
          this.#change({ hidden: tick.checked ? others : [...others, type] });
        });
        return h(
          "li",
          {},
          h(
            "label",
            { class: "spread" },
            h("span", {}, tick, showDot(type), name),
            h("span", { class: "hint" }, number.toLocaleString("en")),
          ),
        );
      });
  }

  #showCrumbs() {
    const { trail } = this.#state;
    return [
      trail.length > 0 && button("← Back", () => this.#change({ trail: trail.slice(0, -1) })),
      button("Everything", () => this.#change({ trail: [], search: "" }), "quiet"),
      trail.map((stop) => ["›", button(said(stop.name ?? ""), () => this.#pivot(stop), "quiet")]),
    ];
  }

  /** @param {GraphNode} node @param {View} view */
  #showSelected(node, view) {
    const reload = () => this.#load();
    const edges = view.edges.filter((edge) => [edge.source, edge.target].includes(node.id)).slice(0, MOST_EDGES_LISTED);
    return card(
      "Selected",
      box("title", h("h3", {}, said(node.name)), badge(node.type, "plain"), node.trashed && badge("trashed")),
      list(edges.map((edge) => [link("fact", edge.fact, edge.text), edge.trashed && [" ", badge("trashed")]])),
      box(
        "row",
        link("entity", node.id, "Open"),
        node.trashed && restoreButton("entity", node.id, reload),
        !node.trashed &&
          node.trashed_facts > 0 &&
          restoreButton("entity", node.id, reload, "Restore its trashed facts"),
        !node.trashed && node.relationship !== "self" && trashButton("entity", node.id, reload),
      ),
    );
  }

  /** @param {View} view */
  #showNodes({ nodes, total }) {
    const { search } = this.#state;
    const rows = nodes.map((node) =>
      h(
        "li",
        {},
        showDot(node.relationship),
        button(said(node.name), () => this.#pivot(node), "quiet"),
        node.trashed && badge("trashed"),
      ),
    );
    return [
      search &&
        !nodes.some((node) => node.matches) &&
        h("p", { class: "problem", role: "alert" }, `No entity has a name like “${search}”.`),
      total > nodes.length &&
        hint(
          `The ${nodes.length} with the most facts, of ${total.toLocaleString("en")}. Search, filter or click to see others.`,
        ),
      rows.length ? h("ul", { class: "list scrolling" }, rows) : hint("No entity fits."),
    ];
  }

  #saveView() {
    const { hidden, trashed, trail } = this.#state;
    localStorage.setItem(nameSavedView(), JSON.stringify({ hidden, trashed, trail: trail.map(({ id }) => ({ id })) }));
    notify("The graph will open like this.");
  }

  show() {
    const trashed = h("input", { type: "checkbox", checked: this.#state.trashed });
    trashed.addEventListener("change", () => this.#change({ trashed: trashed.checked }));
    const legend = ROLES.map((role) => h("li", {}, showDot(role), role === "self" ? "the user" : role));
    const find = form(() => void this.#change({ search: this.#search.value.trim(), trail: [] }), "", this.#search);
    return box(
      "graph",
      box(
        "stack",
        hiddenTitle("Graph"),
        card(
          "Types",
          find,
          this.#types,
          h("label", {}, trashed, "Show trashed"),
          button("Save as default view", () => this.#saveView()),
        ),
        card("People by role", h("ul", { class: "legend" }, legend)),
      ),
      h("section", { class: "card stage", "aria-label": "Graph" }, this.#crumbs, this.#drawing.elements),
      box("stack", this.#selected, card("Shown", this.#shown.element)),
    );
  }
}

/** @param {Route} route */
export const showGraph = async (route) => new GraphPage(readState(route)).show();
