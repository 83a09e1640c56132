// Settings that apply without a restart, and export and import.

import { call, items, own, ownPath, request, session } from "./api.js";
import { button, card, empty, fill, h, notify, select } from "./dom.js";

const GROUPS = {
  Recall: ["recall_techniques", "recall_fusion", "recall_hops", "context_tokens"],
  Thresholds: ["half_life_days", "archive_below", "promotion_recalls", "promotion_conversations", "promotion_confidence", "insight_facts"],
  "Keeping and auditing": ["audit_level", "pin_days", "idle_days", "trash_days", "document_trash_days"],
  Limits: ["document_seconds", "max_backlog", "backlog_alert_seconds"],
};

function field(setting) {
  const row = h(".setting");
  const label = setting.name[0].toUpperCase() + setting.name.slice(1).replaceAll("_", " ");
  const save = async (value) => {
    try {
      setting = (await call("PATCH", "/settings", { body: { [setting.name]: value } })).items.find(({ name }) => name === setting.name);
      notify(`${label} is saved, and applies now.`);
    } finally {
      show();
    }
  };
  const control = () => {
    if (setting.name === "recall_techniques") {
      return h(".switches", setting.choices.map((name) => h("label", h("input", {
        type: "checkbox", checked: setting.value[name] ?? name !== "rerank", onchange: (event) => save({ ...setting.value, [name]: event.target.checked }),
      }), name)));
    }
    if (setting.choices.length) return select(label, setting.choices, (event) => save(event.target.value), setting.value);
    return h("input", { type: "number", step: "any", value: setting.value, "aria-label": label, onchange: (event) => save(event.target.value || null) });
  };
  const show = () => fill(row,
    h("div", h("b", label), setting.name !== "recall_techniques" && h("p.hint", setting.description.replaceAll("`", ""))),
    h(".row", setting.changed && button("Reset", () => save(null), ".quiet"), control()));
  return show();
}

async function exchange() {
  const channel = select("What to export", [["", "All channels"], ...(await items("/channels")).map(({ name }) => name)], () => {});
  const download = async () => {
    const href = URL.createObjectURL(await (await request("GET", ownPath("/export"), { channel: channel.value })).blob());
    h("a", { href, download: `turnkeep-${session.user}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const outcome = h("div");
  const counted = (done) => ["added", "updated", "removed", "left_out"].map((name) => {
    const counts = Object.entries(done[name]).map(([section, number]) => `${number} ${section.replaceAll("_", " ")}`);
    return [h("dt", name.replace("_", " ")), h("dd", counts.join(", ") || "nothing")];
  });
  const send = (dryRun) => own("POST", "/import", { body: file.files[0], mode: mode.value, dry_run: dryRun });
  const preview = async () => {
    fill(outcome);
    if (!file.files.length) return;
    const confirm = async () => fill(outcome, h("h3", "Imported"), h("dl", counted(await send(false))));
    fill(outcome, h("h3", "This would be"), h("dl", counted(await send(true))), button("Import", confirm, ".primary"));
  };
  const file = h("input", { type: "file", accept: ".json", "aria-label": "File to import", onchange: preview });
  const mode = select("How to import", [["merge", "Merge: add and update"], ["replace", "Replace: also erase what the file lacks"]], preview);
  return [
    card("Export", h("p.hint", "Everything but vectors, as one JSON file."), h(".row", channel, button("Download", download))),
    card("Import", h("p.hint", "You see what would change first."), mode, file, outcome),
  ];
}

export default async function settings() {
  const found = session.isAdmin ? (await call("GET", "/settings")).items : null;
  const groups = found && Object.entries(GROUPS).map(([title, names]) => card(title, names.map((name) => field(found.find((s) => s.name === name)))));
  return h(".columns",
    h(".stack", groups ?? card("Settings", empty("They hold for all users, so they need an admin key that covers all users."))),
    h("aside.stack", session.user && await exchange()));
}
