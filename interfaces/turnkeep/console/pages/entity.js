// One entity: its summaries side by side, its timeline, and its dossier.

import { changeButton } from "../actions.js";
import { callForUser, get, getIfThere, listChannelNames, session } from "../api.js";
import { box, h } from "../dom.js";
import { checkedField, parseWords } from "../fields.js";
import { Region } from "../loading.js";
import { badge, card, columns, day, hint, link, list, said, select, title } from "../parts.js";
import { pathOf, restoreButton, trashButton } from "./removal.js";
import { MOST_FACTS, showTimeline } from "./timeline.js";

/** @typedef {Api<"Entity">} Entity */
/** @typedef {Map<string, string>} Drafts Wording that was typed and not pinned, by channel and audience. */

const PUBLIC_TYPES = ["organization", "local_business", "project", "concept"];

/** Each summary loads by itself, so that a change to one leaves the other as it is.
 * @param {Entity} entity @param {string} channel @param {"private" | "public"} audience @param {Drafts} drafts */
function showSummary(entity, channel, audience, drafts) {
  const heading = audience === "private" ? "Private summary" : "Public summary";
  if (audience === "public" && !PUBLIC_TYPES.includes(entity.base_type)) {
    return card(heading, hint("Only organizations, businesses, projects and concepts have one."));
  }
  const [path, draft, region] = [`${pathOf("entity", entity.id)}/summaries`, `${audience} ${channel}`, new Region()];

  /** @returns {Promise<Content>} */
  async function make() {
    /** @type {Page<Api<"Summary">>} */
    const summaries = await get(path, { channel });
    const found = summaries.items.find((one) => one.audience === audience);
    const value = drafts.get(draft) ?? found?.text ?? "";
    const text = h("textarea", {
      rows: 8,
      dir: "auto",
      value,
      "aria-label": `${heading} text`,
      placeholder: "Nothing yet.",
      readonly: !session.canWrite,
    });
    text.addEventListener("input", () => drafts.set(draft, text.value));
    const field = checkedField(text, parseWords);
    const after = () => {
      drafts.delete(draft);
      return region.refresh(make);
    };
    const pin = async () => {
      if (!field.read()) return;
      await callForUser("PUT", `${path}/${audience}/pin`, { body: { text: field.read(), channel } });
      await after();
    };
    const unpin = () => callForUser("DELETE", `${path}/${audience}/pin`, { channel: found?.channel });
    return box(
      "stack",
      field.element,
      box(
        "row",
        changeButton("Pin this wording", pin, {}),
        found?.pinned_until && [
          changeButton("Unpin", unpin, { done: "It is written from the facts again.", after }),
          hint("Pinned until ", day(found.pinned_until)),
        ],
      ),
    );
  }

  region.load(make);
  return card(heading, region.element);
}

/** @param {Api<"Dossier"> | null} dossier */
function showDossier(dossier) {
  if (!dossier?.sections.length) return null;
  const sections = dossier.sections.map((section) => [
    h("h3", {}, section.title),
    list(section.lines.map(({ text, facts }) => (facts.length ? link("fact", facts[0], text) : said(text)))),
  ]);
  return card("Dossier", sections);
}

/** The channels whose view knows the entity. What `_global` knows, they all know. @param {string} id */
async function findChannels(id) {
  const all = await listChannelNames();
  if (await getIfThere(pathOf("entity", id), { channel: "_global" })) return [...new Set(["_global", ...all])];
  const known = await Promise.all(all.map((channel) => getIfThere(pathOf("entity", id), { channel })));
  return all.filter((_, at) => known[at]);
}

/** @param {Entity} entity @param {string} channel @param {Drafts} drafts */
async function showInChannel(entity, channel, drafts) {
  /** @type {[Api<"Timeline">, Api<"Dossier"> | null]} */
  const [timeline, dossier] = await Promise.all([
    get(`${pathOf("entity", entity.id)}/timeline`, { channel, limit: MOST_FACTS }),
    getIfThere("/dossier", { entity: entity.id, channel, limit: 30 }),
  ]);
  const summaries = box(
    "pair",
    showSummary(entity, channel, "private", drafts),
    showSummary(entity, channel, "public", drafts),
  );
  return columns([summaries, showTimeline(timeline.facts)], showDossier(dossier));
}

/** @param {Route} route */
export async function showEntity({ id, reload }) {
  /** @type {Entity} */
  const entity = await get(pathOf("entity", id));
  const heading = title(
    said(entity.name),
    badge(entity.type, "plain"),
    entity.roles.map((role) => badge(role, "plain")),
    entity.trashed_at && badge("trashed"),
  );
  if (entity.trashed_at) {
    return box(
      "stack",
      heading,
      hint("It is in the trash, with its facts."),
      box("row", restoreButton("entity", entity.id, reload)),
    );
  }
  /** @type {[string[], Page<Api<"Fact">>]} */
  const [channels, trashed] = await Promise.all([
    findChannels(entity.id),
    get("/facts", { entity: entity.id, status: "trashed", limit: 1 }),
  ]);
  const [channel, view, drafts] = [select("Channel", channels), new Region(), new Map()];
  const load = () => view.load(() => showInChannel(entity, channel.value, drafts));
  channel.addEventListener("change", load);
  if (channels.length) load();
  else view.show(hint("No fact outside the trash mentions it."));
  const controls = box(
    "row",
    channels.length > 0 && channel,
    !entity.is_user && trashButton("entity", entity.id, reload),
    trashed.items.length > 0 && restoreButton("entity", entity.id, reload, "Restore its trashed facts"),
    link("graph", entity.id, "Show in the graph"),
    entity.aliases.length > 0 && hint("Also called ", said(entity.aliases.join(", "))),
  );
  return box("stack", heading, controls, view.element);
}
