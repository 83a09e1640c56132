// An entity's facts by date, with a slider that shows which of them held when.

import { box, fill, h } from "../dom.js";
import { card, count, day, hint, link } from "../parts.js";

export const MOST_FACTS = 1000;

/** A plan is true from when it is made, so nothing begins later than it was learned. @param {Api<"Fact">} fact */
const findStart = (fact) =>
  Date.parse(fact.occurred_at) < Date.parse(fact.learned_at) ? fact.occurred_at : fact.learned_at;

/** @param {Api<"Fact">} fact @param {number} moment */
function findState(fact, moment) {
  if (Date.parse(findStart(fact)) > moment) return "later";
  return fact.ended_at && Date.parse(fact.ended_at) <= moment ? "ended" : "holds";
}

/** @param {Api<"Fact">[]} all */
export function showTimeline(all) {
  const facts = all.filter((fact) => fact.validity !== "retracted");
  if (!facts.length) return card("Timeline", hint("No facts in this channel's view."));
  // The times stay as the API wrote them, since they carry the zone in which they were said.
  const times = facts.flatMap((fact) => (fact.ended_at ? [findStart(fact), fact.ended_at] : [findStart(fact)]));
  const moments = [...new Set(times)].sort((a, b) => Date.parse(a) - Date.parse(b));
  const rows = facts.map((fact) =>
    h(
      "li",
      {},
      day(fact.occurred_at, fact.precision),
      link("fact", fact.id, fact.text),
      fact.ended_at && hint("until ", day(fact.ended_at)),
    ),
  );
  const label = h("output");
  const slider = h("input", {
    type: "range",
    min: 0,
    max: moments.length,
    value: moments.length,
    "aria-label": "As of",
  });
  const update = () => {
    const moment = moments[slider.valueAsNumber];
    const states = facts.map((fact) => findState(fact, moment ? Date.parse(moment) : Date.now()));
    for (const [at, row] of rows.entries()) row.dataset.state = states[at];
    const holding = states.filter((state) => state === "holds").length;
    fill(label, "As of ", moment ? day(moment) : "now", `: ${count(holding, "fact")}`);
    slider.ariaValueText = label.textContent;
  };
  slider.addEventListener("input", update);
  update();
  return card(
    "Timeline",
    box("row slider", slider, label),
    h("ol", { class: "timeline" }, rows),
    all.length === MOST_FACTS && hint(`These are the latest ${count(MOST_FACTS, "fact")}.`),
  );
}
