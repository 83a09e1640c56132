// Every read is shown through a `Region`, which drops late replies and offers a retry. Lists are paged by `pagedList`.

import { button, showProblem } from "./actions.js";
import { box, fill, h } from "./dom.js";
import { hint } from "./parts.js";

export class Region {
  #asked = 0;

  /** @param {HTMLElement} [element] */
  constructor(element = box("region")) {
    this.element = element;
  }

  /** Show this at once. A reply that is still on its way is dropped. @param {Content[]} content */
  show(...content) {
    this.#asked += 1;
    this.element.ariaBusy = null;
    fill(this.element, content);
  }

  /**
   * Show what `make` gives, unless something else was asked for meanwhile. The old content stays until then.
   * @param {(isWanted: () => boolean) => Promise<Content>} make
   */
  async refresh(make) {
    const mine = ++this.#asked;
    const isWanted = () => mine === this.#asked;
    this.element.ariaBusy = "true";
    const content = await make(isWanted).catch((error) => showProblem(error, () => this.load(make)));
    if (isWanted()) this.show(content);
  }

  /** Like `refresh`, but the old content goes at once, so that nobody acts on it. @param {(isWanted: () => boolean) => Promise<Content>} make */
  load(make) {
    this.show(h("p", { class: "hint loading" }, "Loading…"));
    return this.refresh(make);
  }
}

/**
 * @template Item
 * @param {(cursor: string | null) => Promise<Page<Item>>} fetchPage
 * @param {(items: Item[], reload: () => Promise<void>) => Content | Promise<Content>} draw
 * @param {string} whenEmpty
 */
export function pagedList(fetchPage, draw, whenEmpty) {
  const region = new Region();
  let pages = 1;

  /** @param {Item[]} shown @param {string | null} cursor @param {number} wanted @returns {Promise<Content>} */
  async function fetchMore(shown, cursor, wanted) {
    const page = await fetchPage(cursor);
    const items = [...shown, ...page.items];
    if (page.next && (wanted > 1 || items.length === shown.length)) return fetchMore(items, page.next, wanted - 1);
    const showMore = () => {
      pages += 1;
      return region.refresh(() => fetchMore(items, page.next, 1));
    };
    return [
      items.length ? await draw(items, reload) : hint(whenEmpty),
      page.next && button("Show more", showMore, "more"),
    ];
  }

  /** After a change: as many pages as were shown. */
  const reload = () => region.refresh(() => fetchMore([], null, pages));

  /** After a change of filter. */
  function restart() {
    pages = 1;
    return region.load(() => fetchMore([], null, 1));
  }

  restart();
  return { element: region.element, reload, restart };
}
