// Settings that apply without a restart.

import { changeButton, notify, perform } from "../actions.js";
import { ApiError, call, session } from "../api.js";
import { box, fill, h } from "../dom.js";
import { checkedField, parseNumber } from "../fields.js";
import { card, columns, hiddenTitle, hint, select } from "../parts.js";
import { showExport, showImport } from "./exchange.js";

/** @typedef {Api<"Setting">} Setting */

const GROUPS = {
  Recall: ["recall_techniques", "recall_min_relevance", "recall_fusion", "recall_hops", "context_tokens"],
  Thresholds: [
    "half_life_days",
    "archive_below",
    "promotion_recalls",
    "promotion_conversations",
    "promotion_confidence",
    "insight_facts",
  ],
  "Keeping and auditing": ["audit_level", "pin_days", "idle_days", "trash_days", "document_trash_days"],
  Limits: ["document_seconds", "max_backlog", "backlog_alert_seconds"],
};
const OFF_BY_DEFAULT = ["rerank", "hyde"];

class SettingRow {
  element = box("setting");
  #setting;
  #label;

  /** @param {Setting} setting */
  constructor(setting) {
    this.#setting = setting;
    this.#label = setting.name[0].toUpperCase() + setting.name.slice(1).replaceAll("_", " ");
    this.#draw();
  }

  get #switches() {
    return /** @type {Record<string, boolean>} */ (this.#setting.value);
  }

  /** @param {unknown} value */
  async #save(value) {
    const { name } = this.#setting;
    /** @type {Page<Setting>} */
    const saved = await call("PATCH", "/settings", { body: { [name]: value } });
    this.#setting = saved.items.find((setting) => setting.name === name) ?? this.#setting;
    notify(`${this.#label} is saved.`);
    this.#draw();
  }

  /** The value is worked out when its turn comes, and a refused choice is shown as it was. @param {() => unknown} findValue */
  #choose(findValue) {
    perform(() => this.#save(findValue()).finally(() => this.#draw()));
  }

  /** @param {string} name */
  #showSwitch(name) {
    const need = this.#setting.unavailable[name];
    const checked = this.#switches[name] ?? !OFF_BY_DEFAULT.includes(name);
    const tick = h("input", { type: "checkbox", checked, disabled: Boolean(need) && !checked, "aria-label": name });
    tick.addEventListener("change", () => {
      const isOn = tick.checked;
      this.#choose(() => ({ ...this.#switches, [name]: isOn }));
    });
    return h("label", {}, tick, name, need && hint(`Needs ${need.replaceAll("`", "")}.`));
  }

  #showNumber() {
    const input = h("input", {
      class: "number",
      inputmode: "decimal",
      value: String(this.#setting.value),
      "aria-label": this.#label,
    });
    const field = checkedField(input, parseNumber);
    /** @param {unknown} error */
    const showRefusal = (error) => {
      if (!(error instanceof ApiError && error.status === 422)) throw error;
      field.refuse(error.message);
    };
    input.addEventListener("change", () => {
      const value = field.read();
      if (value !== undefined) perform(() => this.#save(value).catch(showRefusal));
    });
    return field.element;
  }

  #showControl() {
    const { name, choices, value } = this.#setting;
    if (name === "recall_techniques")
      return box(
        "switches",
        choices.map((choice) => this.#showSwitch(choice)),
      );
    if (!choices.length) return this.#showNumber();
    const control = select(this.#label, choices, String(value));
    control.addEventListener("change", () => this.#choose(() => control.value));
    return control;
  }

  #draw() {
    const { name, description, changed } = this.#setting;
    fill(
      this.element,
      box("", h("b", {}, this.#label), name !== "recall_techniques" && hint(description.replaceAll("`", ""))),
      box("row", changed && changeButton("Reset", () => this.#save(null), { look: "quiet" }), this.#showControl()),
    );
  }
}

async function showGroups() {
  if (!session.isAdmin)
    return card("Settings", hint("They hold for all users, so they need an admin key that covers all users."));
  /** @type {Page<Setting>} */
  const { items } = await call("GET", "/settings");
  return Object.entries(GROUPS).map(([heading, names]) => {
    const own = names.flatMap((name) => items.filter((setting) => setting.name === name));
    return card(
      heading,
      own.map((setting) => new SettingRow(setting).element),
    );
  });
}

export async function showSettings() {
  const exchange = session.user && [await showExport(), session.canWrite && showImport()];
  return columns([hiddenTitle("Settings"), await showGroups()], exchange);
}
