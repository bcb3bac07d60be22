// What charts share.
import { html, svg } from "./dom.js";

export const PLOT = { width: 760, height: 360, left: 70, right: 740, top: 20, bottom: 310 };

/** @typedef {{title: string, ticks: [place: number, label: string][]}} PlotAxis */

/** @param {string} description @param {PlotAxis} across @param {PlotAxis} up */
export function plotFrame(description, across, up) {
  const { width, height, left, right, top, bottom } = PLOT;
  return svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    ...across.ticks.flatMap(([x, label]) => [
      svg("line", { class: "rule", x1: x, x2: x, y1: top, y2: bottom }),
      svg("text", { x, y: bottom + 18, "text-anchor": "middle" }, label),
    ]),
    ...up.ticks.flatMap(([y, label]) => [
      svg("line", { class: "rule", x1: left, x2: right, y1: y, y2: y }),
      svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, label),
    ]),
    svg("text", { x: (left + right) / 2, y: height - 8, "text-anchor": "middle" }, across.title),
    svg(
      "text",
      { transform: `translate(14 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" },
      up.title,
    ),
  );
}

const COLOURS = ["MTE2", "M", "V", "MTE3", "MTE1", "FIX", "S"];
const SHAPES = [
  "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
  "M0-6L6 0 0 6-6 0Z",
  "M-5-5H5V5H-5Z",
  "M0-6L6 5H-6Z",
  "M0 6L6-5H-6Z",
];

/** @param {number} series */
export const seriesStyle = (series) => `--colour: var(--${COLOURS[series % COLOURS.length]})`;

/** Each series has its own shape as well as its colour.
 * @param {number} series @param {number} x @param {number} y @param {Node} [tip] */
export function plotMarker(series, x, y, tip) {
  return svg(
    "path",
    {
      class: "point",
      style: seriesStyle(series),
      d: SHAPES[series % SHAPES.length],
      transform: `translate(${x} ${y}) scale(1.2)`,
    },
    tip,
  );
}

/** @param {number} series @param {string} meaning */
export function keyEntry(series, meaning) {
  return html("span", {}, svg("svg", { width: 16, height: 16 }, plotMarker(series, 8, 8)), meaning);
}
