// Building elements. Strings always become text nodes, so remembered text can never become markup.

export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  fill(element, ...parts);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), guarded(value));
    else if (name === "style") Object.assign(element.style, value);
    else if (name === "value" || name === "checked") element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function notify(text, kind = "done") {
  const notice = h(`.notice.${kind}`, text);
  document.getElementById("notices").append(notice);
  setTimeout(() => notice.remove(), kind === "error" ? 9000 : 3500);
}

export function guarded(action) {
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    try {
      await action(event);
    } catch (error) {
      notify(error.message, "error");
    }
  };
}

// Of requests that overtake each other, only the last one asked for is shown.
export function latest() {
  let asked = 0;
  return async (request, show) => {
    const mine = ++asked;
    const answer = await request;
    if (mine === asked) show(answer);
  };
}

export const card = (title, ...content) => h("section.card", { "aria-label": title }, h("h2", title), content);
export const badge = (text, kind = text) => h("span.badge", { "data-kind": kind }, text.replaceAll("_", " "));
export const empty = (text) => h("p.empty", text);
export const said = (text) => h("span.said", { dir: "auto" }, text);
export const link = (kind, id, text) => h("a", { href: `#/${kind}/${id}`, dir: "auto" }, text);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function button(label, action, look = "") {
  const element = h(`button${look}`, { type: "button" }, label);
  element.addEventListener("click", guarded(async () => {
    element.disabled = true;
    try {
      await action();
    } finally {
      element.disabled = false;
    }
  }));
  return element;
}

export function select(label, options, onchange, value) {
  const choices = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  const items = choices.map(([key, text]) => h("option", { value: key }, text));
  return h("select", { "aria-label": label, onchange, value: value ?? choices[0]?.[0] }, items);
}

export function table(columns, rows) {
  const head = h("thead", h("tr", columns.map((column) => h("th", column))));
  return h("table", head, h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", cell))))));
}

// A date as it was where it was said, and no more exact than it was said.
export function day(iso, precision) {
  if (!iso) return "";
  const parts = { year: "numeric", timeZone: "UTC" };
  if (!["year", "decade"].includes(precision)) parts.month = "short";
  if (!["year", "decade", "season", "month"].includes(precision)) parts.day = "numeric";
  return h("time", new Date(iso.slice(0, 10)).toLocaleDateString("en-GB", parts));
}
