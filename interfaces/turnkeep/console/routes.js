// The address holds the page and its state, as `#/page/id?name=value`, so that Back and a reload lose nothing.

export function readRoute() {
  const [path, query] = location.hash.split("?");
  const [, page = "", id = ""] = path.split("/");
  return { page, id: new URLSearchParams(`id=${id}`).get("id") ?? "", query: new URLSearchParams(query) };
}

/** Note the page's state without drawing it again. @param {Record<string, string>} changes */
export function remember(changes) {
  const { query } = readRoute();
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  const address = `${location.hash.split("?")[0] || "#/memory"}${query.size ? "?" : ""}${query}`;
  if (address !== location.hash) history.pushState(null, "", address);
}

/** @param {string} page @param {string} [id] */
export function go(page, id = "") {
  location.hash = id ? `#/${page}/${encodeURIComponent(id)}` : `#/${page}`;
}
