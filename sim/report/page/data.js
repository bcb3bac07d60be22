// What sim/report/report.c gives the page of a run. Times are in cycles. A `site` is a place in
// `sites`, or -1 for none.
import { jsonIn } from "./dom.js";

/**
 * @typedef {{name: string, file: number, line: number}} Site
 * @typedef {{name: string, lines: string[] | null}} SourceFile
 * @typedef {{site: number, pipe: string, count: number, cycles: number, stalled: number,
 *   conflicts: number}} Line
 * @typedef {{name: string, line: number, stream: number, start: number, end: number}} Task
 *
 * @typedef {{site: number, block: number, lane: number, position: number, message: string}} Party
 * @typedef {{code: string, severity: string, count: number, parties: Party[], detail?: string,
 *   mend?: string, bytes?: {buffer: number, first: number, last: number}}} Diagnostic
 * @typedef {{rows: number, cols: number, cellRows: number, cellCols: number, wrong: number[]}}
 *   MismatchMap
 * @typedef {{name: string, shape: string, elements: number, mismatches: number, unwritten: number,
 *   compared: boolean, text?: string, map?: MismatchMap}} Output
 *
 * @typedef {{pipe: string, operations: number, bytes: number, hbmBytes: number, peak: number,
 *   l2Rate: number, hbmRate: number}} Roofline
 * @typedef {object} Explanation
 * @property {{name: string, role: string, share: number}} bound
 * @property {Roofline} [roofline]
 * @property {number} l2HitRate
 * @property {number} perfectSyncCycles
 * @property {{site: number, cause: string, mend: string, gain: number}[]} advice
 * @property {{site: number, through: number, on: number, cycles: number}[]} stalls
 * @property {number[]} needless  sites
 * @property {{site: number, cycles: number}[]} pathLines
 * @property {[track: number, start: number, end: number][]} path
 */

/**
 * A row is [kind, start, length, launch, block]. Unless it is a block, [lane, site, operands]
 * follow, then for an instruction [position, cycles, stalled], and for a wait a [track, cycle] for
 * each arrow. `operands` is a text, or a place in the timeline's list of them.
 * @typedef {any[]} Row
 *
 * @typedef {object} Timeline
 * @property {number} start  of the overviews
 * @property {number} end
 * @property {number} slices  kept or not
 * @property {{title: string, inFocus: boolean, isPartial: boolean,
 *   tracks: {pipe: string, number: number, overview: string}[]}[]} cores
 * @property {string[]} lanes  the pipe of each
 * @property {string[]} operands
 * @property {string[]} channels
 * @property {number[][]} samples  start, end, and each channel's load in percent
 */

/**
 * @typedef {{label: string, name: string, isSecond: boolean, bytes: number}} ChipBuffer
 * @typedef {{buffer: number, address: number, bytes: number, dtype: string, layout: string,
 *   rows: number, cols: number, uses: [site: number, operand: number, name: string][]}} Tile
 * @typedef {{tile: number, operand: number, name: string, rows: number, cols: number,
 *   use: "read" | "written" | "scratch" | "unused", before: number, after: number}} StepTile
 * @typedef {{site: number, lane: number, position: number, operands: string, tiles: StepTile[]}}
 *   Step
 * @typedef {{rows: number, cols: number, type: string, values: string, undefined: string}} Snapshot
 *   in base64, by rows: the values, and a bit for each that is undefined
 * @typedef {{block: number, instructions: number, hasValues: boolean, lacksTiles: boolean,
 *   buffers: ChipBuffer[], tiles: Tile[], steps: Step[], snapshots: Snapshot[]}} Focus
 */

/**
 * @type {{status: "pass" | "mismatch" | "fault", kernel: string, device: string, clockMhz: number,
 *   blocks: number, launches: number, cycles: number, timeUs: number, instructions: number,
 *   stopped: boolean, timingOnly: boolean, checked: boolean, pipes: {pipe: string, busy: number}[],
 *   outputs: Output[], tasks: Task[], diagnostics: Diagnostic[], diagnosticCount: number,
 *   lines: Line[], explanation?: Explanation, focus: Focus, timeline: Timeline, sites: Site[],
 *   files: SourceFile[]}}
 */
export const run = jsonIn("data");

/** @type {Record<string, string>} */
export const PIPE_ROLES = {
  S: "scalar code",
  MTE2: "loads",
  MTE1: "feeds the cube",
  M: "matmul",
  FIX: "drains the cube",
  V: "vector maths",
  MTE3: "stores",
};

/** "kernel.c:9" @param {number} site */
export function placeOf(site) {
  const { file, line } = run.sites[site];
  return `${run.files[file].name}:${line}`;
}

/** The launch that a line of the case makes, if it makes one. @param {number} site */
export function taskAt(site) {
  const { name, line } = run.sites[site] ?? {};
  return run.tasks.find((task) => task.name === name && task.line === line);
}

/** @param {number} site @param {number} other */
export function onSameLine(site, other) {
  const [a, b] = [run.sites[site], run.sites[other]];
  return Boolean(a && b) && a.file === b.file && a.line === b.line;
}

/** An operand as the kernel wrote it, or "" if that is not plain.
 * @param {number} site @param {number} operand */
export function operandText(site, operand) {
  const { name, file, line } = run.sites[site];
  const text = run.files[file].lines?.slice(line - 1, line + 3) ?? [];
  const calls = text[0]?.split(`${name}(`) ?? [];
  if (calls.length !== 2) return "";
  const operands = [""];
  let depth = 0;
  for (const letter of [calls[1], ...text.slice(1)].join(" ")) {
    depth += Number("([{".includes(letter)) - Number(")]}".includes(letter));
    if (depth < 0) return operands[operand]?.trim().replace(/\s+/g, " ") ?? "";
    if (letter === "," && depth === 0) operands.push("");
    else operands[operands.length - 1] += letter;
  }
  return "";
}
