// The frame of a chart.
import { svg } from "./dom.js";

export const PLOT = { width: 760, height: 360, left: 70, right: 740, top: 20, bottom: 310 };

/** @typedef {{title: string, ticks: [place: number, label: string][]}} PlotAxis */

/** @param {string} description @param {PlotAxis} across @param {PlotAxis} up */
export function plotFrame(description, across, up) {
  const { width, height, left, right, top, bottom } = PLOT;
  return svg("svg", { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    ...across.ticks.flatMap(([x, label]) => [
      svg("line", { class: "rule", x1: x, x2: x, y1: top, y2: bottom }),
      svg("text", { x, y: bottom + 18, "text-anchor": "middle" }, label)]),
    ...up.ticks.flatMap(([y, label]) => [
      svg("line", { class: "rule", x1: left, x2: right, y1: y, y2: y }),
      svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, label)]),
    svg("text", { x: (left + right) / 2, y: height - 8, "text-anchor": "middle" }, across.title),
    svg("text", { transform: `translate(14 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, up.title));
}
