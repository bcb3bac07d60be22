// The kernel's source, with each line's cycles and stalls.
import { run } from "./data.js";
import { brief, byId, clamp, counted, fill, html, onKeys, percent, whole } from "./dom.js";
import { onSelection, select, selection, sideBadge, siteLink } from "./selection.js";

/**
 * A line that issues something.
 * @typedef {{sites: number[], pipe: string, count: number, cycles: number, stalled: number,
 *   conflicts: number, path: number, row?: HTMLElement}} ActiveLine
 */

/** @type {Map<number, ActiveLine>[]} by file, then by line */
const activeLines = run.files.map(() => new Map());

/** @param {number} site */
function activeLineOf(site) {
  const { file, line } = run.sites[site];
  const active = activeLines[file].get(line) ?? {
    sites: [],
    pipe: "S",
    count: 0,
    cycles: 0,
    stalled: 0,
    conflicts: 0,
    path: 0,
  };
  activeLines[file].set(line, active);
  return active;
}

function gatherLines() {
  run.sites.forEach((_, site) => activeLineOf(site).sites.push(site));
  for (const line of run.lines) {
    const active = activeLineOf(line.site);
    active.pipe = line.pipe;
    active.count += line.count;
    active.cycles += line.cycles;
    active.stalled += line.stalled;
    active.conflicts += line.conflicts;
  }
  for (const { site, cycles } of run.explanation?.pathLines ?? [])
    if (site >= 0) activeLineOf(site).path += cycles;
}

const TOKENS =
  /(\/\*[^]*?(?:\*\/|$)|\/\/.*)|("(?:\\.|[^"\\\n])*")|\b(T[A-Z][A-Z0-9_]*(?=\()|(?:set|wait)_flag|pipe_barrier)\b/g;

/** Each line as pieces, with comments and instructions marked. @param {string[]} lines */
function highlight(lines) {
  /** @type {(Node | string)[][]} */
  const pieces = [[]];
  lines
    .join("\n")
    .split(TOKENS)
    .forEach((text, index) => {
      const kind = ["", "comment", "", "call"][index % 4];
      text?.split("\n").forEach((part, number) => {
        if (number) pieces.push([]);
        if (part) pieces[pieces.length - 1].push(kind ? html("span", { class: kind }, part) : part);
      });
    });
  return pieces;
}

/** @param {number} value @param {number} most @param {string} colour */
function costCell(value, most, colour) {
  return html(
    "span",
    { class: "cost", style: `--share: ${value / most}; --colour: var(--${colour})` },
    value >= 0.5 && brief(value),
  );
}

/** @param {(Node | string)[]} pieces */
function codeCell(pieces) {
  const cell = html("code", {}, ...pieces);
  const first = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode();
  const spaces = first?.nodeValue?.search(/[^ ]|$/) ?? 0;
  if (first) first.nodeValue = first.nodeValue?.slice(spaces) ?? "";
  cell.prepend(html("span", { class: "indent" }, " ".repeat(spaces)));
  cell.style.setProperty("--indent", `${Math.min(spaces / 2, 20) + 3}ch`);
  return cell;
}

/** @param {number} number @param {(Node | string)[]} code @param {ActiveLine | undefined} active
 * @param {number} most */
function sourceRow(number, code, active, most) {
  const row = html(
    "div",
    { class: "line", "data-line": number },
    costCell(active?.cycles ?? 0, most, active?.pipe ?? "S"),
    costCell(active?.stalled ?? 0, most, "faint"),
    html("span", { class: "number" }, String(number)),
    codeCell(code),
  );
  if (!active) return row;
  active.row = row;
  row.classList.add("active");
  row.classList.toggle("critical", active.path >= 0.02 * run.cycles && active.path > 0);
  row.setAttribute("role", "option");
  row.addEventListener("click", () => select({ site: active.sites[0], by: "source" }));
  return row;
}

/** Of a file whose text is missing, the lines are known by what they issue.
 * @param {number} file @param {number} most */
function fileRows(file, most) {
  const { name, lines } = run.files[file];
  const active = activeLines[file];
  const rows = lines
    ? highlight(lines).map((code, index) => sourceRow(index + 1, code, active.get(index + 1), most))
    : [...active]
        .sort(([a], [b]) => a - b)
        .map(([number, line]) =>
          sourceRow(
            number,
            [line.sites.map((site) => run.sites[site].name).join(", ")],
            line,
            most,
          ),
        );
  const title = html(
    "div",
    { class: "line heading" },
    html("span", { class: "cost" }, "cycles"),
    html("span", { class: "cost" }, "stalled"),
    html("span"),
    html("b", {}, name, !lines && " (its text is left out)"),
  );
  const group = html("div", { role: "group", "aria-label": name });
  fill(group, [title, ...rows]);
  return group;
}

/** @param {ActiveLine} line */
function describeLine(line) {
  const { stalls = [], needless = [] } = run.explanation ?? {};
  const causes = stalls.filter(({ site, on }) => on >= 0 && line.sites.includes(site)).slice(0, 3);
  const names = line.sites.map((site) => run.sites[site].name).join(", ");
  return [
    html("b", {}, names),
    line.count > 0 &&
      ` ran ${counted(line.count, "time")} on ${line.pipe}, for ` +
        `${whole(line.cycles / line.count)} cycles each.`,
    line.conflicts >= 1 && ` Bank conflicts are ${percent(line.conflicts / line.cycles)} of that.`,
    line.path > 0 && ` It is ${percent(line.path / run.cycles)} of the critical path.`,
    line.sites.some((site) => needless.includes(site)) && " It orders nothing that needs ordering.",
    ...causes.flatMap(({ on, cycles }) => [
      ` It waited ${brief(cycles)} cycles for ${run.sites[on].name} at `,
      siteLink(on),
      ".",
    ]),
  ];
}

/** Scrolls the source alone, never the page. @param {HTMLElement} row */
function revealRow(row) {
  const pane = byId("code");
  const { top, height } = pane.getBoundingClientRect();
  const depth = row.getBoundingClientRect().top - top;
  if (depth < 40 || depth > height - 40) pane.scrollTop += depth - height / 2;
}

function markSelectedLine() {
  const pane = byId("code");
  pane.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  for (const badge of pane.querySelectorAll(".side")) badge.remove();
  selection.diagnostic?.parties.forEach(({ site }, side) => {
    if (site >= 0)
      activeLineOf(site).row?.querySelector(".number")?.lastChild?.before(sideBadge(side));
  });
  const line = selection.pick.site >= 0 ? activeLineOf(selection.pick.site) : undefined;
  fill(byId("line-facts"), line ? describeLine(line) : ["Pick a line to find it in the timeline."]);
  if (!line?.row) return;
  line.row.setAttribute("aria-selected", "true");
  revealRow(line.row);
}

/** @param {number} direction */
function moveLine(direction) {
  const rows = [...byId("code").querySelectorAll(".active")];
  rows[rows.findIndex((row) => row.hasAttribute("aria-selected")) + direction]?.click();
}

/** The pane ends where the window does, so that any line can be brought into sight. */
function fitSourcePane() {
  const top = byId("source").getBoundingClientRect().top;
  byId("source").style.setProperty("--top", `${clamp(top, 8, innerHeight / 2)}px`);
}

export function showSource() {
  addEventListener("scroll", fitSourcePane);
  fitSourcePane();
  gatherLines();
  const lines = activeLines.flatMap((file) => [...file.values()]);
  const most = lines.reduce((most, line) => Math.max(most, line.cycles, line.stalled), 1);
  fill(
    byId("code"),
    run.files.map((_, file) => fileRows(file, most)),
  );
  onKeys(byId("code"), { ArrowDown: () => moveLine(1), ArrowUp: () => moveLine(-1) });
  onSelection(markSelectedLine);
  markSelectedLine();
  const costliest = lines.sort((a, b) => b.cycles - a.cycles)[0];
  if (costliest?.row) revealRow(costliest.row);
}
