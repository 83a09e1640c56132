// The small pieces that pages are made of.

import { box, h } from "./dom.js";

/** @param {string} title @param {Content[]} content */
export const card = (title, ...content) =>
  h("section", { class: "card", "aria-label": title }, h("h2", {}, title), content);

/** @param {string} text @param {string} [kind] */
export const badge = (text, kind = text) => h("span", { class: "badge", "data-kind": kind }, text.replaceAll("_", " "));

/** @param {Content[]} content */
export const hint = (...content) => h("p", { class: "hint" }, content);

/** Remembered text, in whichever direction it is written. @param {string} text */
export const said = (text) => h("span", { class: "said", dir: "auto" }, text);

/** @param {string} page @param {string} id @param {string} text */
export const link = (page, id, text) => h("a", { href: `#/${page}/${encodeURIComponent(id)}`, dir: "auto" }, text);

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {Content[]} items */
export const list = (items) =>
  h(
    "ul",
    { class: "list" },
    items.map((item) => h("li", {}, item)),
  );

/** @param {Content} text @param {Content[]} beside */
export const title = (text, ...beside) => box("title", h("h1", {}, text), beside);

/** For a page whose tab already says what it is. @param {string} text */
export const hiddenTitle = (text) => h("h1", { class: "unseen" }, text);

/** @param {Content} main @param {Content} side */
export const columns = (main, side) => box("columns", box("stack", main), box("stack", side));

/** Names with their values. One without a value is left out. @param {Record<string, Content>} values */
export function details(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  return h(
    "dl",
    {},
    given.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/** On a phone, each cell shows its column's name. @param {string[]} names @param {Content[][]} rows */
export function table(names, rows) {
  const head = h(
    "tr",
    {},
    names.map((name) => h("th", {}, name)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell, at) => h("td", { "data-column": names[at] }, cell)),
    ),
  );
  return h("table", {}, h("thead", {}, head), h("tbody", {}, body));
}

/** @param {string} label @param {(string | string[])[]} options Values, or pairs of a value and its text. @param {string | null} [chosen] */
export function select(label, options, chosen) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const value = pairs.some(([key]) => key === chosen) ? chosen : pairs[0]?.[0];
  return h(
    "select",
    { "aria-label": label, value },
    pairs.map(([key, text]) => h("option", { value: key }, text)),
  );
}

/**
 * A date as it was where it was said, and no more exact than it was said.
 * @param {string | null} iso @param {string | null} [precision]
 */
export function day(iso, precision) {
  if (!iso) return null;
  /** @type {Intl.DateTimeFormatOptions} */
  const parts = { year: "numeric", timeZone: "UTC" };
  if (!["year", "decade"].includes(precision ?? "")) parts.month = "short";
  if (!["year", "decade", "season", "month"].includes(precision ?? "")) parts.day = "numeric";
  return h("time", {}, new Date(iso.slice(0, 10)).toLocaleDateString("en-GB", parts));
}

/** @param {Api<"Fact">} fact */
export function statusOf(fact) {
  if (fact.status !== "trashed" && fact.validity === "retracted")
    return badge(fact.superseded_by ? "corrected" : "retracted");
  return fact.status === "current" && fact.maybe_superseded_by ? badge("probably outdated") : badge(fact.status);
}

/** @param {Record<string, unknown>} metadata */
export const showMetadata = (metadata) => Object.keys(metadata).length > 0 && h("code", {}, JSON.stringify(metadata));
