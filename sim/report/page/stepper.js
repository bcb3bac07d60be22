// Going through the block in focus, one instruction at a time.
import { onSameLine, run } from "./data.js";
import { byId, clamp, fill, html, whole } from "./dom.js";
import { tileCards } from "./grid.js";
import { onSelection, select, selection, siteLink } from "./selection.js";
import { onRepaint } from "./theme.js";

const { steps } = run.focus;
// What led to a fault that stopped the run is at the end.
let stepNumber = run.stopped && run.launches === 1 ? steps.length - 1 : 0;

function showStep() {
  const step = steps[stepNumber];
  byId("step").value = stepNumber;
  byId("step-count").textContent = `${whole(stepNumber + 1)} of ${whole(steps.length)}`;
  fill(byId("step-facts"), [
    html("b", {}, run.sites[step.site].name),
    " at ",
    siteLink(step.site),
    ` on ${run.timeline.lanes[step.lane]}`,
    html("code", {}, step.operands),
  ]);
  fill(byId("tiles"), tileCards(step));
}

/** @param {number} number */
function goToStep(number) {
  stepNumber = clamp(number, 0, steps.length - 1);
  const { site, lane, position } = steps[stepNumber];
  select({ site, execution: { launch: 0, block: run.focus.block, lane, position } });
}

/** The very execution if it was recorded, or else the same line's. */
function followPick() {
  const { site, execution } = selection.pick;
  const exact =
    execution?.launch === 0 && execution.block === run.focus.block
      ? steps.findIndex(
          (step) =>
            step.site === site &&
            step.lane === execution.lane &&
            step.position === execution.position,
        )
      : -1;
  const found =
    exact >= 0 || execution ? exact : steps.findIndex((step) => onSameLine(step.site, site));
  if (found < 0) return;
  stepNumber = found;
  showStep();
}

function stepperNote() {
  const { hasValues, instructions, block } = run.focus;
  if (!hasValues) return "A run for timing only has no values to step through.";
  if (!instructions) return `Block ${block} ran no instruction.`;
  return [
    steps.length < instructions &&
      `Recording stops here after ${whole(steps.length)} of the block's ${whole(instructions)} ` +
        "instructions, to keep this file small. Smaller tiles get further.",
    !run.checked && "Checks were off, so undefined elements are not marked.",
  ]
    .filter(Boolean)
    .join(" ");
}

export function showStepper() {
  byId("stepper-title").textContent = `Step through block ${run.focus.block}`;
  byId("stepper-note").textContent = stepperNote();
  byId("stepping").hidden = steps.length === 0;
  if (!steps.length) return;
  byId("step").max = steps.length - 1;
  byId("step").addEventListener("input", () => goToStep(Number(byId("step").value)));
  byId("step-back").addEventListener("click", () => goToStep(stepNumber - 1));
  byId("step-on").addEventListener("click", () => goToStep(stepNumber + 1));
  onSelection(followPick);
  onRepaint(showStep);
}
