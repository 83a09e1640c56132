// Every typed value is read through `checkedField`, so that what cannot be read is refused beside its field.

import { box, h } from "./dom.js";

let fields = 0;

/**
 * @template Value
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {(text: string) => Value} parse Throws an error that says what to type.
 */
export function checkedField(input, parse) {
  const message = h("p", { class: "problem", id: `problem-${++fields}`, role: "alert" });
  input.setAttribute("aria-describedby", message.id);

  /** @param {string} reason */
  function refuse(reason) {
    message.textContent = reason;
    input.ariaInvalid = reason ? "true" : null;
  }

  /** The value, or undefined after saying what is wrong with it. */
  function read() {
    try {
      const value = parse(input.value.trim());
      refuse("");
      return value;
    } catch (error) {
      refuse(/** @type {Error} */ (error).message);
      return undefined;
    }
  }

  return { element: box("field", input, message), read, refuse };
}

/** @param {string} text */
export function parseNumber(text) {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new Error("Type a number in digits, such as 90 or 1.5.");
}

/** @param {string} text */
export function parseWords(text) {
  if (text) return text;
  throw new Error("Type something first.");
}

/** @param {string} text */
export function parseKey(text) {
  if (/^[ -~]+$/.test(parseWords(text))) return text;
  throw new Error("That is not a key: it has a character that no key has. Copy it again.");
}
