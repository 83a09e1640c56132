// Export and import.

import { button, changeButton, perform } from "../actions.js";
import { callForUser, listChannelNames, pathOfUser, request, session } from "../api.js";
import { box, h } from "../dom.js";
import { Region } from "../loading.js";
import { card, details, hint, select } from "../parts.js";

const MODES = [
  ["merge", "Merge: add and update"],
  ["replace", "Replace: also erase what the file lacks"],
];

/** @param {string} channel */
async function download(channel) {
  const reply = await request("GET", pathOfUser("/export"), { channel });
  const href = URL.createObjectURL(await reply.blob());
  h("a", { href, download: `turnkeep-${session.user}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function showExport() {
  const channel = select("What to export", [["", "All channels"], ...(await listChannelNames())]);
  return card(
    "Export",
    hint("Everything but vectors, as one JSON file."),
    box(
      "row",
      channel,
      button("Download", () => perform(() => download(channel.value))),
    ),
  );
}

/** @param {string} heading @param {Api<"Imported">} counts */
function showCounts(heading, { added, updated, removed, left_out }) {
  /** @param {Record<string, number>} sections */
  const describe = (sections) =>
    Object.entries(sections)
      .map(([name, number]) => `${number} ${name.replaceAll("_", " ")}`)
      .join(", ") || "nothing";
  return [
    h("h3", {}, heading),
    details({
      added: describe(added),
      updated: describe(updated),
      removed: describe(removed),
      "left out": describe(left_out),
    }),
  ];
}

/** The button imports the file and the mode that its preview was made for, whatever the controls say by then.
 * @param {File} body @param {string} mode @param {Region} outcome */
async function preview(body, mode, outcome) {
  const counts = await callForUser("POST", "/import", { body, mode, dry_run: true });
  const carryOut = async () =>
    outcome.show(showCounts("Imported", await callForUser("POST", "/import", { body, mode })));
  return [showCounts("This would be", counts), changeButton("Import", carryOut, { look: "primary more" })];
}

export function showImport() {
  const file = h("input", { type: "file", accept: ".json", "aria-label": "File to import" });
  const mode = select("How to import", MODES);
  const outcome = new Region();
  const controls = box("stack", mode, file);
  controls.addEventListener("change", () => {
    const [chosen, how] = [file.files?.[0], mode.value];
    if (chosen) outcome.load(() => preview(chosen, how, outcome));
    else outcome.show();
  });
  return card("Import", hint("You see what would change first."), controls, outcome.element);
}
