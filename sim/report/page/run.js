// The page of one run.
import { showBuffers } from "./buffers.js";
import { run } from "./data.js";
import { showProblems } from "./problems.js";
import { showRoofline } from "./roofline.js";
import { selectSide } from "./selection.js";
import { showSource } from "./source.js";
import { showStepper } from "./stepper.js";
import { showSummary } from "./summary.js";
import { startTheme } from "./theme.js";
import { showTimeline } from "./timeline.js";

showSummary();
showProblems();
showTimeline();
showStepper();
showBuffers();
showRoofline();
showSource();
startTheme();
if (run.diagnostics.length) selectSide(run.diagnostics[0], 0);
