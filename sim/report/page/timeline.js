// The timeline: which cores and cycles it shows, and how the reader moves through it.
import { PIPE_ROLES, onSameLine, run, taskAt } from "./data.js";
import { byId, clamp, fill, html, onKeys, whole } from "./dom.js";
import { paintAllCores, paintScene } from "./paint.js";
import { onSelection, select, selection, siteLink } from "./selection.js";
import { onRepaint } from "./theme.js";
import { WORK, cores, extent, findSlice, firstEndingFrom, sliceName, teamOf } from "./tracks.js";

/** @typedef {import("./tracks.js").Core} ShownCore */
/** @typedef {import("./tracks.js").Slice} ShownSlice */

const [LEAST_CYCLES, FIRST_INSTRUCTIONS, MOST_STREAMS] = [20, 40, 16];

/** @type {import("./paint.js").Scene} */
const scene = { ...extent, bands: [], site: -1, slice: undefined, sides: [] };
/** @type {ShownCore[]} */
let shownCores = [];
let paintIsDue = false;

function paintSoon() {
  if (paintIsDue) return;
  paintIsDue = true;
  queueMicrotask(() => {
    paintIsDue = false;
    paintScene(byId("tracks"), scene);
    const cycles = extent.end - extent.start;
    byId("window").style.left = `${(100 * (scene.start - extent.start)) / cycles}%`;
    byId("window").style.width = `${(100 * (scene.end - scene.start)) / cycles}%`;
  });
}

/** @param {number} start @param {number} cycles */
function showCycles(start, cycles) {
  const length = Math.min(Math.max(cycles, LEAST_CYCLES), extent.end - extent.start);
  scene.start = clamp(start, extent.start, extent.end - length);
  scene.end = scene.start + length;
  paintSoon();
}

const shownCycles = () => scene.end - scene.start;
/** @param {number} share */
const pan = (share) => showCycles(scene.start + share * shownCycles(), shownCycles());

/** @param {number} factor @param {number} [cycle]  the one that stays in its place */
function zoom(factor, cycle) {
  const { slice } = scene;
  const picked = slice && slice.end > scene.start && slice.start < scene.end ? slice : scene;
  const fixed = cycle ?? (picked.start + picked.end) / 2;
  const cycles = Math.max(shownCycles() / factor, LEAST_CYCLES);
  showCycles(fixed - ((fixed - scene.start) * cycles) / shownCycles(), cycles);
}

function layOutBands() {
  const { channels, samples } = run.timeline;
  const streams = run.tasks.length > 1 ? [...new Set(run.tasks.map((task) => task.stream))] : [];
  /** @type {Omit<import("./paint.js").Band, "top">[]} */
  const bands = [
    { height: 22, label: "", note: "cycle" },
    ...streams
      .sort((a, b) => a - b)
      .slice(0, MOST_STREAMS)
      .map((stream) => ({
        height: 24,
        label: `Stream ${stream}`,
        tasks: run.tasks.filter((task) => task.stream === stream),
      })),
    ...shownCores.flatMap((core) => [
      { height: 24, label: core.title, core },
      ...core.tracks.map((track) => ({
        height: 34,
        label: track.pipe,
        note: PIPE_ROLES[track.pipe],
        track,
      })),
    ]),
    ...channels.flatMap((label, channel) =>
      samples.some((sample) => sample[2 + channel])
        ? [{ height: 22, label: "", note: `${label}, 0–100%`, channel }]
        : [],
    ),
  ];
  let top = 0;
  scene.bands = bands.map((band) => ({ ...band, top: (top += band.height) - band.height }));
  fill(
    byId("track-names"),
    scene.bands.map(({ height, label, note, track }) =>
      html(
        "div",
        { style: `height: ${height}px`, "data-pipe": track?.pipe ?? false },
        html("b", {}, label),
        html("small", {}, note),
      ),
    ),
  );
}

/** @param {ShownCore[]} wanted */
function showCores(wanted) {
  shownCores = cores.filter((core) => wanted.some((other) => teamOf(other).includes(core)));
  byId("core").value = cores.indexOf(wanted[0]);
  byId("window").style.setProperty(
    "--row",
    `${(100 * (cores.indexOf(wanted[0]) + 0.5)) / cores.length}%`,
  );
  const onPath = cores.filter((core) => core.tracks.some((track) => track.path.length));
  byId("path-key").hidden = onPath.length === 0;
  byId("path-place").textContent = onPath.some((core) => shownCores.includes(core))
    ? ""
    : `, on ${onPath[0]?.title}`;
  layOutBands();
  paintSoon();
}

/** Moves only as far as it must. @param {ShownSlice[]} slices */
function revealSlices(slices) {
  const wanted = slices.map((slice) => slice.track.core);
  if (!wanted.every((core) => shownCores.includes(core))) showCores(wanted);
  const start = Math.min(...slices.map((slice) => slice.start));
  const end = Math.max(...slices.map((slice) => slice.end));
  const fitted = clamp(shownCycles(), 1.5 * (end - start), Math.max(100 * (end - start), 2000));
  if (start < scene.start || end > scene.end || fitted < shownCycles())
    showCycles((start + end - fitted) / 2, fitted);
}

/** @param {ShownSlice} slice */
function describeSlice(slice) {
  const [cycles, stalled] = slice.rest;
  const length = slice.end - slice.start;
  const timing =
    slice.kind === WORK
      ? `took ${whole(cycles)} cycles${stalled >= 1 ? `, after a stall of ${whole(stalled)}` : ""}`
      : length
        ? `left the pipe idle for ${whole(length)} cycles`
        : "cost the pipe no time";
  return [
    html("b", {}, sliceName(slice)),
    " at ",
    siteLink(slice.site),
    ` in block ${slice.block} ${timing}, and ended at cycle ${whole(slice.end - extent.start)}.`,
    html("code", {}, slice.operands),
  ];
}

/** For a pick that has no slice. @param {number} site */
function describeOther(site) {
  if (site < 0) return "Click a slice to see its line and its operands.";
  const task = taskAt(site);
  if (task) return `${task.name} is a launch, on stream ${task.stream}.`;
  return `That is not in the timeline: ${run.stopped ? "the run stopped first" : "it was left out"}.`;
}

function followSelection() {
  const { pick, diagnostic } = selection;
  const sides =
    diagnostic?.parties.map((party) =>
      findSlice({ site: party.site, execution: { launch: 0, ...party } }, shownCores),
    ) ?? [];
  const slice = pick.slice ?? (pick.site >= 0 ? findSlice(pick, shownCores) : undefined);
  const isProblem = pick.by === "problems";
  const marked = sides.map((side, i) => side ?? taskAt(diagnostic?.parties[i].site ?? -1));
  Object.assign(scene, { sides: marked, slice, site: isProblem ? -1 : pick.site });
  const wanted = [slice, ...(isProblem ? sides : [])].flatMap((found) => found ?? []);
  if (wanted.length && pick.by !== "click") revealSlices(wanted);
  fill(byId("slice-facts"), slice ? describeSlice(slice) : [describeOther(pick.site)]);
  paintSoon();
}

/** @param {ShownSlice | undefined} slice @param {string} by */
function pickSlice(slice, by) {
  select(slice ? { site: slice.site, slice, execution: slice, by } : { site: -1 });
}

/** @param {ShownSlice} slice */
const isDrawn = (slice) => slice.end > slice.start || slice.kind === WORK;

/** @param {import("./tracks.js").Track} track @param {number} cycle */
function nearestSlice(track, cycle) {
  const slices = track.slices.filter(isDrawn);
  const next = firstEndingFrom(slices, cycle);
  const [before, after] = [slices[next - 1], slices[next]];
  return before && (!after || cycle - before.end < after.start - cycle) ? before : after;
}

/** @param {MouseEvent} event */
const cycleAt = (event) =>
  scene.start + (event.offsetX / byId("tracks").clientWidth) * shownCycles();

/** @param {MouseEvent} event */
function sliceAt(event) {
  const track = scene.bands.find((band) => event.offsetY < band.top + band.height)?.track;
  const [cycle, slack] = [cycleAt(event), (4 * shownCycles()) / byId("tracks").clientWidth];
  const slice = track && nearestSlice(track, cycle);
  return slice && cycle > slice.start - slack && cycle < slice.end + slack ? slice : undefined;
}

/** @param {number} direction @param {(slice: ShownSlice) => boolean} wanted */
function moveAlong(direction, wanted = isDrawn) {
  if (!scene.slice) return moveAcross(1);
  const slices = scene.slice.track.slices.filter((slice) => slice === scene.slice || wanted(slice));
  pickSlice(slices[slices.indexOf(scene.slice) + direction] ?? scene.slice, "keys");
}

/** @param {number} direction */
function moveAcross(direction) {
  const { slice } = scene;
  const tracks = shownCores
    .flatMap((core) => core.tracks)
    .filter((track) => track === slice?.track || track.slices.some(isDrawn));
  const track = tracks[slice ? tracks.indexOf(slice.track) + direction : 0];
  if (track)
    pickSlice(nearestSlice(track, slice ? (slice.start + slice.end) / 2 : scene.start), "keys");
}

/** @param {HTMLCanvasElement} canvas */
function listenToTracks(canvas) {
  let dragged = 0;
  canvas.addEventListener("pointerdown", (event) => {
    dragged = 0;
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    const slice = event.buttons ? undefined : sliceAt(event);
    canvas.title = slice ? `${sliceName(slice)}  ${slice.operands}` : "";
    if (!event.buttons) return;
    dragged += Math.abs(event.movementX);
    pan(-event.movementX / canvas.clientWidth);
  });
  canvas.addEventListener("click", (event) => dragged < 4 && pickSlice(sliceAt(event), "click"));
  canvas.addEventListener("dblclick", (event) => zoom(3, cycleAt(event)));
  // Until the timeline is clicked, the wheel scrolls the page.
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && document.activeElement !== canvas) return;
      event.preventDefault();
      pan(event.deltaX / canvas.clientWidth);
      zoom(
        2 ** (-Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY) / 100, 0.5)),
        cycleAt(event),
      );
    },
    { passive: false },
  );
}

/** @param {HTMLCanvasElement} canvas */
function listenToAllCores(canvas) {
  /** @param {PointerEvent} event */
  const moveWindow = (event) => {
    const cycle = extent.start + (event.offsetX / canvas.clientWidth) * (extent.end - extent.start);
    if (event.buttons) showCycles(cycle - shownCycles() / 2, shownCycles());
  };
  canvas.addEventListener("pointermove", moveWindow);
  canvas.addEventListener("pointerdown", (event) => {
    const index = Math.floor((event.offsetY / canvas.clientHeight) * cores.length);
    showCores([cores[clamp(index, 0, cores.length - 1)]]);
    moveWindow(event);
  });
}

function listenToControls() {
  const fit = () => showCycles(extent.start, Infinity);
  /** @param {ShownSlice} slice */
  const onLine = (slice) => onSameLine(slice.site, selection.pick.site);
  byId("zoom-in").addEventListener("click", () => zoom(2));
  byId("zoom-out").addEventListener("click", () => zoom(0.5));
  byId("zoom-fit").addEventListener("click", fit);
  byId("core").addEventListener("change", () => showCores([cores[byId("core").value]]));
  onKeys(byId("tracks"), {
    ArrowRight: () => moveAlong(1),
    ArrowLeft: () => moveAlong(-1),
    ArrowDown: () => moveAcross(1),
    ArrowUp: () => moveAcross(-1),
    n: () => moveAlong(1, onLine),
    p: () => moveAlong(-1, onLine),
    "+": () => zoom(2),
    "=": () => zoom(2),
    w: () => zoom(2),
    "-": () => zoom(0.5),
    s: () => zoom(0.5),
    a: () => pan(-0.25),
    d: () => pan(0.25),
    0: fit,
    Escape: () => select({ site: -1 }),
  });
}

function noteWhatIsLeftOut() {
  const kept = cores
    .flatMap((core) => core.tracks)
    .reduce((sum, track) => sum + track.slices.length, 0);
  if (kept < run.timeline.slices)
    byId("left-out").textContent =
      `This page has ${whole(kept)} of ${whole(run.timeline.slices)} instructions, flags and barriers: ` +
      `each core's first, and most for block ${run.focus.block}. Pale bars show how busy each pipe is ` +
      "in the rest. --focus chooses another block, and --timeline writes them all.";
  else if (run.stopped)
    byId("left-out").textContent = "This is what was timed before the run stopped.";
}

/** Starts near enough to read the first instructions. */
function showFirstInstructions() {
  const work = shownCores
    .flatMap((core) => core.tracks)
    .flatMap((track) => track.slices)
    .filter((slice) => slice.kind === WORK)
    .sort((a, b) => a.end - b.end);
  const first = work.findIndex((slice) => slice.block === run.focus.block);
  const count = FIRST_INSTRUCTIONS * shownCores.length;
  if (first < 0 || work.length < first + 2 * count || run.tasks.length > 1) return;
  const start = first ? work[first].start : extent.start;
  showCycles(start, work[first + count].end - start);
}

export function showTimeline() {
  byId("timeline").hidden = cores.length === 0;
  if (!cores.length) return;
  fill(
    byId("core"),
    cores.map((core, value) => html("option", { value }, core.title)),
  );
  showCores([cores.find((core) => core.inFocus) ?? cores[0]]);
  showFirstInstructions();
  noteWhatIsLeftOut();
  listenToTracks(byId("tracks"));
  listenToAllCores(byId("all-cores"));
  listenToControls();
  onRepaint(() => {
    paintAllCores(byId("all-cores"));
    paintSoon();
  });
  onSelection(followSelection);
  followSelection();
}
