// The timeline's slices, sorted into cores and tracks.
import { onSameLine, run } from "./data.js";
import { jsonIn } from "./dom.js";

export const [WORK, SET, WAIT, BARRIER, BLOCK] = [0, 1, 2, 3, 4];

/**
 * @typedef {object} Slice
 * @property {number} kind
 * @property {number} start
 * @property {number} end
 * @property {number} launch
 * @property {number} block
 * @property {number} lane
 * @property {number} site
 * @property {string} operands
 * @property {number} position  of an instruction among its lane's, from 1
 * @property {number[]} rest  an instruction's cycles and stall, or a wait's arrows
 * @property {Track} track
 *
 * @typedef {object} Track
 * @property {string} pipe
 * @property {string} overview
 * @property {Core} core
 * @property {Slice[]} slices  by their ends
 * @property {number[][]} path  the spans for which the critical path is here
 *
 * @typedef {object} Core
 * @property {string} title
 * @property {boolean} inFocus
 * @property {boolean} isPartial
 * @property {Track[]} tracks
 * @property {{start: number, end: number, block: number}[]} blocks
 * @property {string} team  the same for cores that work on one block
 */

/** @type {Map<number, Track>} */
export const tracksByNumber = new Map();

/** @param {import("./data.js").Row[]} rows @param {number} index */
function readCore(rows, index) {
  const { tracks, ...facts } = run.timeline.cores[index];
  /** @type {Core} */
  const core = { ...facts, tracks: [], blocks: [], team: `${rows[0]?.slice(3, 5) ?? index}` };
  for (const { pipe, number, overview } of tracks) {
    core.tracks.push({ pipe, overview, core, slices: [], path: [] });
    tracksByNumber.set(number, core.tracks[core.tracks.length - 1]);
  }
  for (const [kind, start, length, launch, block, lane, site, text, ...rest] of rows) {
    const end = start + length;
    const track = core.tracks.find(({ pipe }) => pipe === run.timeline.lanes[lane]);
    const operands = typeof text === "string" ? text : run.timeline.operands[text];
    const position = kind === WORK ? rest.shift() : 0;
    if (kind === BLOCK) core.blocks.push({ start, end, block });
    track?.slices.push({
      kind,
      start,
      end,
      launch,
      block,
      lane,
      site,
      operands,
      position,
      rest,
      track,
    });
  }
  for (const track of core.tracks) track.slices.sort((a, b) => a.end - b.end);
  return core;
}

/** @type {Core[]} */
export const cores = jsonIn("bulk").map(readCore);
for (const [track, ...span] of run.explanation?.path ?? [])
  tracksByNumber.get(track)?.path.push(span);

/** What the timeline covers: from the first block's start, and not from its launch. */
export const extent = (() => {
  const start = Math.min(
    run.timeline.start,
    ...cores.map((core) => core.blocks[0]?.start ?? Infinity),
  );
  return { start, end: Math.max(run.timeline.end, start + 1) };
})();

/** @param {Core} core */
export const teamOf = (core) => cores.filter((other) => other.team === core.team);

/** The place of the first that ends at `cycle` or later.
 * @param {{end: number}[]} spans @param {number} cycle */
export function firstEndingFrom(spans, cycle) {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].end < cycle) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The slice of a pick's execution; for a line alone, its first one on the preferred cores.
 * @param {import("./selection.js").Pick} pick @param {Core[]} preferred */
export function findSlice({ site, execution }, preferred) {
  const sites = new Set(run.sites.flatMap((_, other) => (onSameLine(site, other) ? [other] : [])));
  /** @param {Slice} slice */
  const matches = (slice) =>
    execution
      ? slice.site === site &&
        slice.block === execution.block &&
        slice.lane === execution.lane &&
        (!execution.position || slice.position === execution.position)
      : sites.has(slice.site);
  // An instruction's own waits are on its line too, and come before it.
  const isInstruction = run.lines.some((line) => sites.has(line.site));
  for (const { slices } of [...preferred, ...cores].flatMap((core) => core.tracks)) {
    const found = slices.find((slice) => (slice.kind === WORK || !isInstruction) && matches(slice));
    if (found) return found;
  }
  return undefined;
}

/** Calls `visit` for each part of a track's overview, with shares from 0 to 1.
 * @param {Track} track
 * @param {(start: number, end: number, busy: number, stalled: number) => void} visit */
export function eachOverviewPart({ overview }, visit) {
  const { start, end } = run.timeline;
  const length = (end - start) / (overview.length / 2);
  /** @param {number} index */
  const share = (index) => (overview.charCodeAt(index) - 97) / 25;
  for (let part = 0; 2 * part < overview.length; part++)
    visit(start + part * length, start + (part + 1) * length, share(2 * part), share(2 * part + 1));
}

/** @param {Slice} slice */
export function sliceName({ kind, site }) {
  return kind === WORK ? run.sites[site].name : ["", "set_flag", "wait", "barrier"][kind];
}
