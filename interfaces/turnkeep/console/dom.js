// Building elements. Strings always become text nodes, so remembered text can never become markup.

const FOCUSABLE = "a, button, input, select, textarea, summary";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined>} attributes
 * @param {Content[]} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...flatten(children));
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "value" || name === "checked") Object.assign(element, { [name]: value });
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  return element;
}

/** A `div` with these classes. @param {string} classes @param {Content[]} children */
export const box = (classes, ...children) => h("div", { class: classes }, children);

/** @param {Content} content @returns {(Node | string)[]} */
function flatten(content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  if (typeof content === "number") return [String(content)];
  return content ? [content] : [];
}

/** @param {Element} element */
const describe = (element) => `${element.tagName} ${element.ariaLabel ?? element.textContent}`;

/**
 * Replace an element's content. The focus goes to the new content's like control, or else to the element itself.
 * @param {HTMLElement} element @param {Content[]} children
 */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const findLike = () =>
    [...element.querySelectorAll(FOCUSABLE)].filter((one) => focused && describe(one) === describe(focused));
  const hadFocus = focused && focused !== element && element.contains(focused);
  const place = hadFocus ? findLike().indexOf(focused) : -1;
  element.replaceChildren(...flatten(children));
  if (!hadFocus) return element;
  const like = findLike();
  const heir = like[place] ?? like.at(-1);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
  else {
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
  return element;
}
