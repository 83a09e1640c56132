// The graph page: a filter of types, pivoting with breadcrumbs, search, and the trash.

import { own, session } from "./api.js";
import { badge, button, card, count, empty, fill, guarded, h, latest, link, notify, said } from "./dom.js";
import { COLOURS, drawing } from "./drawing.js";

const ROLES = ["self", "family", "friend", "colleague", "provider", "pet"];
const dot = (name) => h("span.dot", { style: { background: COLOURS[name] ?? COLOURS.thing } });

export default async function graph(id) {
  const savedAs = `turnkeep.graph.${session.user}`;
  const state = { hidden: [], trashed: false, trail: [], ...JSON.parse(localStorage.getItem(savedAs)), search: "" };
  if (id) state.trail = [{ id, name: (await own("GET", `/entities/${id}`)).name }];
  const [canvas, filter, crumbs, shown, selected] = [h(".canvas"), h("ul.list"), h("nav.crumbs", { "aria-label": "Breadcrumbs" }), h("div"), h("div")];
  const bin = h(".bin", "Drop here to trash");
  const showing = latest();
  let draw;

  const change = (changes) => {
    Object.assign(state, changes);
    return load();
  };
  const pivot = ({ id: picked, name }) => {
    const at = state.trail.findIndex((stop) => stop.id === picked);
    search.value = "";
    return change({ search: "", trail: at < 0 ? [...state.trail, { id: picked, name }] : state.trail.slice(0, at + 1) });
  };
  const trash = async (node) => {
    if (node.relationship === "self") notify("The user cannot go to the trash.", "error");
    else {
      const { counts } = await own("DELETE", `/entities/${node.id}`);
      notify(`${node.name} is in the trash, with ${count(counts.facts ?? 0, "fact")}.`);
    }
    await change({ trail: state.trashed ? state.trail : state.trail.filter((stop) => stop.id !== node.id) });
  };
  const restore = async (node) => {
    await own("POST", `/entities/${node.id}/restore`);
    notify(`${node.name} is restored.`);
    await load();
  };

  function load() {
    const types = Object.keys(COLOURS).filter((type) => !ROLES.includes(type) && !state.hidden.includes(type));
    const query = { type: types.length ? types : "none", around: state.trail.at(-1)?.id, search: state.search, with_trashed: state.trashed };
    return showing(own("GET", "/graph", query), show).catch((error) => {
      // The entity in the middle has gone since the view was saved.
      if (error.status !== 404 || !state.trail.length) throw error;
      return change({ trail: state.trail.slice(0, -1) });
    });
  }

  function show(view) {
    const widened = view.nodes.filter((node) => node.matches && state.hidden.includes(node.base_type));
    if (widened.length) {
      guarded(() => change({ hidden: state.hidden.filter((type) => !widened.some((node) => node.base_type === type)) }))();
      return;
    }
    const centre = view.nodes.find((node) => node.id === state.trail.at(-1)?.id);
    const toggle = (type) => change({ hidden: state.hidden.includes(type) ? state.hidden.filter((t) => t !== type) : [...state.hidden, type] });
    fill(filter, Object.entries(view.types).sort((a, b) => b[1] - a[1]).map(([type, number]) => h("li", h("label.spread",
      h("span", h("input", { type: "checkbox", checked: !state.hidden.includes(type), onchange: () => toggle(type) }), dot(type), type.replace("_", " ")),
      h("span.hint", number.toLocaleString("en"))))));
    fill(crumbs,
      state.trail.length > 0 && button("← Back", () => change({ trail: state.trail.slice(0, -1) })),
      button("Everything", () => change({ trail: [] }), ".quiet"),
      state.trail.map((stop) => ["›", button(said(stop.name), () => pivot(stop), ".quiet")]));
    fill(selected, centre && card("Selected",
      h(".title", h("h3", said(centre.name)), badge(centre.type, "plain"), centre.trashed && badge("trashed")),
      h("ul.list", view.edges.filter((edge) => [edge.source, edge.target].includes(centre.id)).slice(0, 8).map((edge) => h("li", link("fact", edge.fact, edge.text)))),
      h(".row", link("entity", centre.id, "Open"), centre.trashed ? button("Restore", () => restore(centre)) : button("Move to trash", () => trash(centre)))));
    const cut = view.total > view.nodes.length;
    fill(shown, view.nodes.length ? [
      cut && h("p.hint", `The ${view.nodes.length} with the most facts, of ${view.total.toLocaleString("en")}. Search, filter or click to see others.`),
      h("ul.list.scrolling", view.nodes.map((node) => h("li", dot(node.relationship), button(said(node.name), () => pivot(node), ".quiet"), node.trashed && badge("trashed")))),
    ] : empty("No entity fits."));
    if (!canvas.isConnected) return;
    draw ??= drawing(canvas, bin, { onPick: guarded(pivot), onTrash: guarded(trash) });
    draw(view, centre?.id);
  }

  const search = h("input", { type: "search", placeholder: "Find an entity", "aria-label": "Find an entity" });
  const save = () => {
    localStorage.setItem(savedAs, JSON.stringify({ hidden: state.hidden, trashed: state.trashed, trail: state.trail.map((stop) => ({ id: stop.id })) }));
    notify("The graph will open like this.");
  };
  for (const stop of state.trail) stop.name ??= (await own("GET", `/entities/${stop.id}`).catch(() => ({ name: "…" }))).name;
  // Cytoscape measures its container, so the first drawing waits until the page is shown.
  new ResizeObserver((_, observer) => {
    if (!canvas.isConnected) return;
    observer.disconnect();
    guarded(load)();
  }).observe(canvas);
  return h(".graph",
    h("aside.stack",
      card("Types", h("form", { onsubmit: () => change({ search: search.value.trim(), trail: [] }) }, search), filter,
        h("label", h("input", { type: "checkbox", checked: state.trashed, onchange: (event) => change({ trashed: event.target.checked }) }), "Show trashed"),
        button("Save as default view", save)),
      card("People by role", h("ul.legend", ROLES.map((role) => h("li", dot(role), role === "self" ? "the user" : role))))),
    h("section.card.stage", { "aria-label": "Graph" }, crumbs, canvas, bin),
    h("aside.stack", selected, card("Shown", shown)));
}
