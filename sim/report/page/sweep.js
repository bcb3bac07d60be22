// The page of a sweep.
import {
  byId,
  counted,
  fill,
  html,
  jsonIn,
  rough,
  roundStep,
  statistic,
  svg,
  whole,
} from "./dom.js";
import { PLOT, keyEntry, plotFrame, plotMarker, seriesStyle } from "./plot.js";
import { startTheme } from "./theme.js";

/**
 * What sim/report/sweep.c gives. A point has a time, or else a problem.
 * @typedef {{number: number, cycles: number, timeUs: number, problem?: string, message?: string}} Point
 * @type {{name: string, timingOnly: boolean, axes: {name: string, values: string[]}[], points: Point[]}}
 */
const sweep = jsonIn("data");

const [MOST_ROWS, MOST_DOTS, MOST_TICKS, MOST_KEYS] = [500, 2000, 12, 35];

const timed = sweep.points.filter((point) => !point.problem).sort((a, b) => a.timeUs - b.timeUs);
const failed = sweep.points.filter((point) => point.problem);

/** The last axis moves fastest. An axis of -1 has one value. @param {Point} point @param {number} axis */
function valueIndex({ number }, axis) {
  const stride = sweep.axes
    .slice(axis + 1)
    .reduce((product, { values }) => product * values.length, 1);
  return axis < 0 ? 0 : Math.floor(number / stride) % sweep.axes[axis].values.length;
}

/** @param {Point} point */
const valuesOf = (point) => sweep.axes.map(({ values }, axis) => values[valueIndex(point, axis)]);
/** @param {Point} point */
const settingsOf = (point) =>
  valuesOf(point)
    .map((value, axis) => `${sweep.axes[axis].name}=${value}`)
    .join(", ");
/** @param {Point} point */
const tipOf = (point) =>
  svg("title", {}, `${settingsOf(point)}: ${point.problem ?? `${point.timeUs.toFixed(2)} µs`}`);

/** For each line, the fastest point at each place across. @param {number} across @param {number} by */
function fastestLines(across, by) {
  /** @type {Point[][]} */
  const lines = [];
  for (const point of timed)
    (lines[valueIndex(point, by)] ??= [])[valueIndex(point, across)] ??= point;
  return lines.map((line) => line.filter(Boolean));
}

function showPlot() {
  const [across, by] = [Number(byId("across").value), Number(byId("series").value)];
  const { name, values } = sweep.axes[across];
  const lines = fastestLines(across, by);
  const dots = timed.length <= MOST_DOTS ? timed : [];
  const slowest = [...lines.flat(), ...dots].reduce(
    (most, point) => Math.max(most, point.timeUs),
    1e-3,
  );
  const step = roundStep(slowest / 6);
  const steps = Math.ceil((1.08 * slowest) / step);
  /** @param {number} index */
  const placeAcross = (index) =>
    PLOT.left + ((index + 0.5) / values.length) * (PLOT.right - PLOT.left);
  /** @param {Point} point */
  const x = (point) => placeAcross(valueIndex(point, across));
  /** @param {number} time */
  const y = (time) => PLOT.bottom - (time / (steps * step)) * (PLOT.bottom - PLOT.top);
  const plot = plotFrame(
    "The time of each point",
    {
      title: name,
      ticks: values.flatMap((value, index) =>
        index % Math.ceil(values.length / MOST_TICKS) ? [] : [[placeAcross(index), value]],
      ),
    },
    {
      title: "µs; lower is faster",
      ticks: Array.from({ length: steps + 1 }, (_, index) => [
        y(index * step),
        rough(index * step),
      ]),
    },
  );

  for (const point of dots)
    plot.append(
      svg(
        "circle",
        {
          class: "slower",
          style: seriesStyle(valueIndex(point, by)),
          r: 3,
          cx: x(point),
          cy: y(point.timeUs),
        },
        tipOf(point),
      ),
    );
  const marked = lines.flat().length <= MOST_DOTS;
  lines.forEach((line, series) =>
    plot.append(
      svg("polyline", {
        class: "roof",
        style: seriesStyle(series),
        points: line.map((point) => `${x(point)},${y(point.timeUs)}`).join(" "),
      }),
      ...(marked ? line : []).map((point) =>
        plotMarker(series, x(point), y(point.timeUs), tipOf(point)),
      ),
    ),
  );
  for (const point of new Map(failed.map((point) => [Math.round(x(point)), point])).values())
    plot.append(
      svg(
        "text",
        { class: "failed", x: x(point), y: PLOT.top - 4, "text-anchor": "middle" },
        "✕",
        tipOf(point),
      ),
    );
  if (timed.length)
    plot.append(
      svg("text", { class: "label", x: x(timed[0]) + 12, y: y(timed[0].timeUs) + 5 }, "best"),
    );
  fill(byId("plot"), [plot]);
  showKey(by, lines.flat().length < timed.length);
}

/** @param {number} by @param {boolean} hasSlower */
function showKey(by, hasSlower) {
  const { name, values = [] } = sweep.axes[by] ?? {};
  fill(byId("key"), [
    ...values.slice(0, MOST_KEYS).map((value, series) => keyEntry(series, `${name}=${value}`)),
    hasSlower && html("span", {}, "Lines join the fastest points over the other settings."),
    failed.length > 0 && html("span", {}, "✕ a point here failed"),
  ]);
}

/** @param {Point} point @param {number} rank */
function rankingRow(point, rank) {
  const cells = [point.problem ? "–" : String(rank + 1), ...valuesOf(point)];
  if (!point.problem)
    cells.push(
      whole(point.cycles),
      point.timeUs.toFixed(2),
      `${(point.timeUs / timed[0].timeUs || 1).toFixed(2)}×`,
    );
  return html(
    "tr",
    {},
    ...cells.map((cell) => html("td", {}, cell)),
    point.problem &&
      html(
        "td",
        { class: "failed", colspan: 3 },
        html("b", {}, point.problem),
        ` ${point.message}`,
      ),
  );
}

function showRanking() {
  const shown = [...timed.slice(0, MOST_ROWS), ...failed.slice(0, MOST_ROWS)];
  const titles = [
    "rank",
    ...sweep.axes.map((axis) => axis.name),
    "cycles",
    "µs",
    "against the best",
  ];
  fill(byId("ranking"), [
    html("tr", {}, ...titles.map((title) => html("th", {}, title))),
    ...shown.map(rankingRow),
  ]);
  if (shown.length < sweep.points.length)
    byId("left-out").textContent =
      `${whole(sweep.points.length - shown.length)} more are left out; --csv writes them all.`;
}

function showSweepSummary() {
  const [best, worst] = [timed[0], timed.at(-1)];
  document.title = `Sweep of ${sweep.name} · ptosim`;
  fill(byId("title"), ["Sweep", html("small", {}, ` of ${sweep.name}`)]);
  fill(byId("summary"), [
    best && statistic("Best", `${best.timeUs.toFixed(2)} µs`, settingsOf(best)),
    worst && statistic("Worst", `${worst.timeUs.toFixed(2)} µs`, settingsOf(worst)),
    statistic(
      sweep.timingOnly ? "Timed" : "Passed",
      `${whole(timed.length)} of ${counted(sweep.points.length, "point")}`,
      sweep.timingOnly ? "Their values were not compared." : "Their values were compared.",
    ),
  ]);
}

function offerAxes() {
  const options = () => sweep.axes.map(({ name }, value) => html("option", { value }, name));
  const longest = sweep.axes
    .map((_, axis) => axis)
    .sort((a, b) => sweep.axes[b].values.length - sweep.axes[a].values.length);
  fill(byId("across"), options());
  fill(byId("series"), [html("option", { value: -1 }, "(one line)"), ...options()]);
  byId("across").value = longest[0];
  byId("series").value = longest[1] ?? -1;
  for (const id of ["across", "series"]) byId(id).addEventListener("change", showPlot);
}

showSweepSummary();
offerAxes();
showPlot();
showRanking();
startTheme();
