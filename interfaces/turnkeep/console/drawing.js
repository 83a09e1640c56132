// Draws a graph with Cytoscape.js, and tells of clicks and of nodes that are dropped on the bin.

import cytoscape from "./vendor/cytoscape-3.35.1.js";

export const COLOURS = {
  self: "#1f6f66", family: "#d6457a", friend: "#ee8a2b", colleague: "#3f7fdb", provider: "#17a2b8", pet: "#a9713c",
  person: "#8a9bb8", organization: "#5a54c9", local_business: "#a855c7", project: "#2e9e5b", concept: "#c9a400",
  place: "#76a83a", product: "#c25b43", event: "#e0607e", thing: "#8b9099",
};
const SHAPES = {
  organization: "round-rectangle", local_business: "round-rectangle", place: "round-diamond", project: "round-hexagon",
  concept: "round-octagon", event: "round-triangle",
};
// Beyond this many, the labels of edges would hide the nodes.
const MOST_LABELLED_EDGES = 45;
const CELL = { width: 170, height: 70 };

function style() {
  const theme = (name) => getComputedStyle(document.body).getPropertyValue(name);
  const halo = { "text-outline-color": theme("--card"), "text-outline-width": 2.5, "font-family": getComputedStyle(document.body).fontFamily };
  return [
    { selector: "node", style: {
      ...halo, label: "data(name)", "background-color": "data(colour)", shape: "data(shape)", width: "data(size)", height: "data(size)",
      color: theme("--text"), "font-size": 14, "text-valign": "bottom", "text-margin-y": 4, "text-max-width": 130, "text-wrap": "ellipsis",
    } },
    { selector: "edge", style: { width: 1.3, "line-color": theme("--edge"), "curve-style": "bezier" } },
    { selector: "edge[label]", style: {
      ...halo, label: "data(label)", color: theme("--faint"), "font-size": 11, "text-rotation": "autorotate",
      "target-arrow-shape": "triangle", "target-arrow-color": theme("--edge"), "arrow-scale": 0.8,
    } },
    { selector: "node[?marked]", style: { "outline-width": 3, "outline-color": theme("--ring"), "outline-offset": 2, "font-weight": "bold" } },
    { selector: "node[?trashed]", style: { "background-opacity": 0.2, "border-width": 2, "border-style": "dashed", "border-color": "data(colour)" } },
    { selector: "edge[?trashed]", style: { "line-style": "dashed" } },
  ];
}

// Labels are wide, and so is the canvas.
function widen(elements, aspect) {
  const { w, h } = elements.boundingBox();
  const stretch = Math.min(1.6, Math.max(1, (aspect * h) / w || 1));
  elements.nodes().positions((node) => ({ x: node.position("x") * stretch, y: node.position("y") }));
}

// Nodes without edges go in rows below the others, where a force layout would scatter them.
function lineUp(nodes, { x1, y2, w }) {
  const columns = Math.max(Math.floor(w / CELL.width), Math.ceil(Math.sqrt(nodes.length)), 1);
  nodes.positions((_, at) => ({ x: x1 + CELL.width * (0.5 + (at % columns)), y: y2 + CELL.height * (0.5 + Math.floor(at / columns)) }));
}

export function drawing(canvas, bin, { onPick, onTrash }) {
  const cy = cytoscape({ container: canvas, style: style(), minZoom: 0.15, maxZoom: 1.5, boxSelectionEnabled: false, autounselectify: true });
  const overBin = (node) => {
    const [frame, box, at] = [canvas.getBoundingClientRect(), bin.getBoundingClientRect(), node.renderedPosition()];
    const [x, y] = [frame.left + at.x, frame.top + at.y];
    return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  };
  cy.on("tap", "node", (event) => onPick(event.target.data()));
  cy.on("drag", "node", (event) => bin.classList.toggle("ready", overBin(event.target)));
  cy.on("dragfree", "node", (event) => {
    bin.classList.remove("ready");
    if (overBin(event.target)) onTrash(event.target.data());
  });
  addEventListener("hashchange", () => cy.destroy(), { once: true });

  return (view, centre) => {
    const labelled = view.edges.length <= MOST_LABELLED_EDGES;
    const nodes = view.nodes.map((node) => ({ data: {
      ...node, colour: COLOURS[node.relationship] ?? COLOURS.thing, shape: SHAPES[node.base_type] ?? "ellipse",
      size: Math.min(46, 17 + 5 * Math.log2(1 + node.facts)), marked: node.matches || node.id === centre,
    } }));
    const edges = view.edges.map((edge) => ({ data: { ...edge, ...(labelled && edge.relation && edge.relation !== "be" && { label: edge.relation }) } }));
    cy.elements().remove();
    cy.add([...nodes, ...edges]);
    cy.resize();
    // From a circle, so that the same graph comes out the same.
    cy.layout({ name: "concentric", concentric: (node) => Math.min(node.degree(), 8), levelWidth: () => 2, minNodeSpacing: 50 }).run();
    const lone = cy.nodes().filter((node) => !node.degree());
    const joined = cy.elements().difference(lone);
    joined.layout({
      name: "cose", animate: false, randomize: false, nodeDimensionsIncludeLabels: true, numIter: 600,
      idealEdgeLength: () => 55, nodeRepulsion: () => 60_000, componentSpacing: 70,
    }).run();
    widen(joined, cy.width() / cy.height());
    lineUp(lone, joined.boundingBox());
    cy.fit(undefined, 30);
    // Zoomed out to fit, labels grow a little, so that they can still be read.
    const larger = labelled ? Math.min(1.5, Math.max(1, 0.85 / cy.zoom())) : 1;
    cy.nodes().style({ "font-size": 14 * larger, "text-max-width": 130 * larger });
    cy.edges().style("font-size", 11 * larger);
  };
}
