// Draws a graph with Cytoscape.js, and tells of clicks and of nodes that are dropped on the bin.

import { box } from "./dom.js";
import cytoscape from "./vendor/cytoscape-3.35.1.js";

/** @import { Collection, Core, NodeCollection, NodeSingular, StylesheetJson } from "cytoscape" */

/** @type {Record<string, string>} */
export const COLOURS = {
  self: "#1f6f66",
  family: "#d6457a",
  friend: "#ee8a2b",
  colleague: "#3f7fdb",
  provider: "#17a2b8",
  pet: "#a9713c",
  person: "#8a9bb8",
  organization: "#5a54c9",
  local_business: "#a855c7",
  project: "#2e9e5b",
  concept: "#c9a400",
  place: "#76a83a",
  product: "#c25b43",
  event: "#e0607e",
  thing: "#8b9099",
};
/** @type {Record<string, string>} */
const SHAPES = {
  organization: "round-rectangle",
  local_business: "round-rectangle",
  place: "round-diamond",
  project: "round-hexagon",
  concept: "round-octagon",
  event: "round-triangle",
};
// Beyond this many, the labels of edges would hide the nodes.
const MOST_LABELLED_EDGES = 45;
const CELL = { width: 170, height: 70 };
const LEAST_DRAG_PIXELS = 40;

function makeStyle() {
  /** @param {string} name */
  const theme = (name) => getComputedStyle(document.body).getPropertyValue(name);
  const halo = {
    "text-outline-color": theme("--card"),
    "text-outline-width": 2.5,
    "font-family": getComputedStyle(document.body).fontFamily,
  };
  return /** @type {StylesheetJson} */ ([
    {
      selector: "node",
      style: {
        ...halo,
        label: "data(name)",
        "background-color": "data(colour)",
        shape: "data(shape)",
        width: "data(size)",
        height: "data(size)",
        color: theme("--text"),
        "font-size": 14,
        "text-valign": "bottom",
        "text-margin-y": 4,
        "text-max-width": 130,
        "text-wrap": "ellipsis",
      },
    },
    { selector: "edge", style: { width: 1.3, "line-color": theme("--edge"), "curve-style": "bezier" } },
    {
      selector: "edge[label]",
      style: {
        ...halo,
        label: "data(label)",
        color: theme("--faint"),
        "font-size": 11,
        "text-rotation": "autorotate",
        "target-arrow-shape": "triangle",
        "target-arrow-color": theme("--edge"),
        "arrow-scale": 0.8,
      },
    },
    {
      selector: "node[?marked]",
      style: { "outline-width": 3, "outline-color": theme("--ring"), "outline-offset": 2, "font-weight": "bold" },
    },
    {
      selector: "node[?trashed]",
      style: { "background-opacity": 0.2, "border-width": 2, "border-style": "dashed", "border-color": "data(colour)" },
    },
    { selector: "edge[?trashed]", style: { "line-style": "dashed" } },
  ]);
}

/** Labels are wide, and so is the canvas. @param {Collection} elements @param {number} aspect */
function widen(elements, aspect) {
  const { w, h } = elements.boundingBox();
  const stretch = Math.min(1.6, Math.max(1, (aspect * h) / w || 1));
  elements.nodes().positions((node) => ({ x: node.position("x") * stretch, y: node.position("y") }));
}

/**
 * Nodes without edges go in rows below the others, where a force layout would scatter them.
 * @param {NodeCollection} nodes @param {{ x1: number, y2: number, w: number }} others
 */
function lineUp(nodes, { x1, y2, w }) {
  const columns = Math.max(Math.floor(w / CELL.width), Math.ceil(Math.sqrt(nodes.length)), 1);
  nodes.positions((_, at) => ({
    x: x1 + CELL.width * (0.5 + (at % columns)),
    y: y2 + CELL.height * (0.5 + Math.floor(at / columns)),
  }));
}

/** @param {Core} cy @param {boolean} isLabelled */
function layOut(cy, isLabelled) {
  // From a circle, so that the same graph comes out the same.
  cy.layout({
    name: "concentric",
    concentric: (node) => Math.min(node.degree(), 8),
    levelWidth: () => 2,
    minNodeSpacing: 50,
  }).run();
  const lone = cy.nodes().filter((node) => !node.degree(true));
  const joined = cy.elements().difference(lone);
  joined
    .layout({
      name: "cose",
      animate: false,
      randomize: false,
      nodeDimensionsIncludeLabels: true,
      numIter: 600,
      idealEdgeLength: () => 55,
      nodeRepulsion: () => 60_000,
      componentSpacing: 70,
    })
    .run();
  widen(joined, cy.width() / cy.height());
  lineUp(lone, joined.boundingBox());
  cy.fit(undefined, 30);
  // Zoomed out to fit, labels grow a little, so that they can still be read.
  const larger = isLabelled ? Math.min(1.5, Math.max(1, 0.85 / cy.zoom())) : 1;
  cy.nodes().style({ "font-size": 14 * larger, "text-max-width": 130 * larger });
  cy.edges().style("font-size", 11 * larger);
}

/** @param {Core} cy @param {Api<"GraphView">} view @param {string | undefined} centre */
function showView(cy, view, centre) {
  const isLabelled = view.edges.length <= MOST_LABELLED_EDGES;
  const nodes = view.nodes.map((node) => ({
    ...node,
    colour: COLOURS[node.relationship] ?? COLOURS.thing,
    shape: SHAPES[node.base_type] ?? "ellipse",
    size: Math.min(46, 17 + 5 * Math.log2(1 + node.facts)),
    marked: node.matches || node.id === centre,
  }));
  const edges = view.edges.map((edge) =>
    isLabelled && edge.relation && edge.relation !== "be" ? { ...edge, label: edge.relation } : edge,
  );
  cy.elements().remove();
  cy.add([...nodes, ...edges].map((data) => ({ data })));
  layOut(cy, isLabelled);
}

export class Drawing {
  #canvas = box("canvas");
  // It lies outside the canvas, so that no node can come to rest under it.
  #bin = box("bin", "Drag an entity here to trash it");
  /** @type {Core | null} */
  #cy = null;
  /** @type {((cy: Core) => void) | null} */
  #waiting = null;

  /** @param {(node: Api<"GraphNode">) => unknown} onPick @param {((node: Api<"GraphNode">) => unknown) | null} onTrash */
  constructor(onPick, onTrash) {
    this.elements = [this.#canvas, onTrash && this.#bin];
    // Cytoscape measures its container, so it starts once that is in the page, and ends when it has left.
    const observer = new ResizeObserver(() => {
      if (this.#canvas.isConnected) {
        this.#cy ??= this.#start(onPick, onTrash);
        this.#cy.resize().fit(undefined, 30);
      } else if (this.#cy) {
        observer.disconnect();
        this.#cy.destroy();
        this.#cy = null;
      }
    });
    observer.observe(this.#canvas);
  }

  /** @param {Api<"GraphView">} view @param {string} [centre] */
  draw(view, centre) {
    this.#waiting = (cy) => showView(cy, view, centre);
    if (this.#cy) this.#waiting(this.#cy);
  }

  /** @param {(node: Api<"GraphNode">) => unknown} onPick @param {((node: Api<"GraphNode">) => unknown) | null} onTrash */
  #start(onPick, onTrash) {
    const options = { minZoom: 0.15, maxZoom: 1.5, boxSelectionEnabled: false, autounselectify: true };
    const cy = cytoscape({ container: this.#canvas, style: makeStyle(), ...options });
    cy.on("tap", "node", ({ target }) => onPick(target.data()));
    cy.on("grab", "node", ({ target }) => target.scratch("from", { ...target.renderedPosition() }));
    cy.on("drag", "node", ({ target }) => this.#bin.classList.toggle("ready", this.#isDraggedToBin(target)));
    cy.on("dragfree", "node", ({ target }) => {
      this.#bin.classList.remove("ready");
      if (this.#isDraggedToBin(target)) onTrash?.(target.data());
    });
    this.#waiting?.(cy);
    return cy;
  }

  /** @param {NodeSingular} node */
  #isDraggedToBin(node) {
    const [frame, bin] = [this.#canvas.getBoundingClientRect(), this.#bin.getBoundingClientRect()];
    const [from, at] = [node.scratch("from"), node.renderedPosition()];
    const [x, y] = [frame.left + at.x, frame.top + at.y];
    const isOver = x >= bin.left && x <= bin.right && y >= bin.top && y <= bin.bottom;
    return isOver && Math.hypot(at.x - from.x, at.y - from.y) >= LEAST_DRAG_PIXELS;
  }
}
