// The top of the page: verdict, time, bound and advice.
import { PIPE_ROLES, run } from "./data.js";
import { byId, counted, fill, html, percent, statistic, whole } from "./dom.js";
import { siteLink } from "./selection.js";

const [FAR_FROM_LIMIT, MOST_NAMED] = [0.6, 3];

/** @param {string} text */
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

/** @returns {[word: string, reason: string]} */
function verdict() {
  const wrong = run.outputs.find((output) => output.mismatches);
  const errors = run.diagnostics.filter((diagnostic) => diagnostic.severity === "error");
  if (run.status === "fault") {
    const codes = [...new Set(errors.map((error) => error.code))].join(", ");
    return ["✕ Fault", `It would go wrong on the chip: ${codes}.`];
  }
  if (wrong)
    return ["✕ Mismatch", `${wrong.name} has ${counted(wrong.mismatches, "wrong element")}.`];
  if (run.timingOnly) return ["✓ Timed", "No values were compared."];
  const compared = run.outputs.some((output) => output.compared);
  const values = compared ? "The values are right" : "There was nothing to compare with";
  return ["✓ Pass", `${values}, and ${run.checked ? "no fault was found" : "checks were off"}.`];
}

function timeCard() {
  const instructions = counted(run.instructions, "instruction");
  if (run.stopped)
    return statistic(
      "Time",
      "Stopped",
      run.timeline.slices
        ? "The fault ended the run early."
        : "The fault came before anything was timed, so there is no timeline.",
    );
  return statistic(
    "Time",
    `${whole(run.cycles)} cycles`,
    `${instructions}; ${run.timeUs.toFixed(2)} µs with the cost of launching.`,
  );
}

/** @param {import("./data.js").Explanation} explanation */
function boundCard({ bound }) {
  const load = `${capitalised(bound.role)}, at ${percent(bound.share)} of its limit.`;
  const rest =
    bound.share < FAR_FROM_LIMIT ? " Nothing is busier, so much time goes to waiting." : "";
  return statistic("Bound by", bound.name, load + rest);
}

function pipesCard() {
  const bars = run.pipes.flatMap(({ pipe, busy }) => [
    html("span", { title: PIPE_ROLES[pipe] }, pipe),
    html(
      "span",
      { class: "bar" },
      html("i", { style: `width: ${100 * busy}%; background: var(--${pipe})` }),
    ),
    html("span", {}, percent(busy)),
  ]);
  return html(
    "div",
    { class: "card statistic" },
    html("h2", {}, "Pipes busy"),
    html("div", { class: "pipes" }, ...bars),
  );
}

/** @param {import("./data.js").Explanation} explanation */
function showAdvice({ advice, perfectSyncCycles, l2HitRate }) {
  byId("advice").hidden = false;
  const items = advice.map(({ site, cause, mend, gain }) =>
    html(
      "li",
      {},
      html("strong", { class: "gain" }, `−${percent(gain / run.cycles)} cycles`),
      html(
        "span",
        {},
        site >= 0 && siteLink(site),
        site >= 0 && " ",
        `${capitalised(cause)}. `,
        html("b", {}, `${capitalised(mend)}.`),
      ),
    ),
  );
  byId("advice-facts").textContent =
    `With the same tiles and perfect synchronisation it would take ` +
    `${whole(perfectSyncCycles)} cycles. ${percent(l2HitRate)} of its reads hit in L2.`;
  byId("advice").append(
    items.length
      ? html("ol", {}, ...items)
      : html("p", {}, "None of the usual changes would gain much here."),
  );
}

export function showSummary() {
  const [word, reason] = verdict();
  const extent = run.launches > 1 ? `${run.launches} launches` : counted(run.blocks, "block");
  const kernels = [...new Set([run.kernel, ...run.tasks.map((task) => task.name)])];
  const title = kernels.slice(0, MOST_NAMED).join(", ") + (kernels[MOST_NAMED] ? ", …" : "");
  document.title = `${title} · ptosim`;
  fill(byId("title"), [title, html("small", {}, ` on ${run.device}, ${extent}`)]);
  const first = statistic("Verdict", word, reason);
  first.classList.add(run.status === "pass" ? "good" : "bad");
  fill(byId("summary"), [
    first,
    timeCard(),
    !run.stopped && run.explanation && boundCard(run.explanation),
    !run.stopped && pipesCard(),
  ]);
  if (run.explanation && run.status !== "fault") showAdvice(run.explanation);
}
