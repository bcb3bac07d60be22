// The kernel's speed against what memory and arithmetic allow.
import { run } from "./data.js";
import { brief, byId, html, percent, rough, svg } from "./dom.js";
import { PLOT, keyEntry, plotFrame, plotMarker, seriesStyle } from "./plot.js";

/** A logarithmic scale that holds the values.
 * @param {number[]} values @param {number} from @param {number} to */
function decadeScale(values, from, to) {
  const low = Math.floor(Math.log10(Math.min(...values) / 2));
  const high = Math.ceil(Math.log10(Math.max(...values) * 2));
  /** @param {number} value */
  const place = (value) => from + ((Math.log10(value) - low) / (high - low)) * (to - from);
  /** @type {[number, string][]} */
  const ticks = [];
  for (let power = low; power <= high; power++)
    ticks.push([place(10 ** power), power < 0 ? rough(10 ** power) : brief(10 ** power)]);
  return { place, ticks, least: 10 ** low };
}

/** @param {number} speed @param {number} limit @param {number} peak */
function roofMeaning(speed, limit, peak) {
  if (speed < 0.6 * limit)
    return "So something else holds it back: waiting, start-up costs or idle cores.";
  return limit < peak
    ? "That is a slope, so moving fewer bytes would lift it."
    : "That is the roof, so only less work would make it much faster.";
}

export function showRoofline() {
  const roof = run.explanation?.roofline;
  if (run.stopped || !roof?.operations || !roof.bytes || !roof.peak || !run.cycles) return;
  const speed = roof.operations / run.cycles;
  const levels = [
    { name: "L2", rate: roof.l2Rate, intensity: roof.operations / roof.bytes },
    { name: "HBM", rate: roof.hbmRate, intensity: roof.operations / roof.hbmBytes },
  ].filter(({ intensity }) => Number.isFinite(intensity));
  const x = decadeScale(
    levels.flatMap(({ rate, intensity }) => [intensity, roof.peak / rate, roof.peak / rate / 4]),
    PLOT.left,
    PLOT.right,
  );
  const y = decadeScale([speed, roof.peak / 4, roof.peak], PLOT.bottom, PLOT.top);
  const plot = plotFrame(
    "The roofline",
    { title: "operations for each byte moved", ticks: x.ticks },
    { title: "operations per cycle", ticks: y.ticks },
  );

  const top = y.place(roof.peak);
  levels.forEach(({ name, rate, intensity }, index) => {
    const first = Math.max(x.least, y.least / rate);
    const [left, low, knee] = [x.place(first), y.place(first * rate), x.place(roof.peak / rate)];
    const slope = (Math.atan2(top - low, knee - left) * 180) / Math.PI;
    const at = [x.place(intensity), y.place(speed)];
    plot.append(
      svg("path", {
        class: "roof",
        style: seriesStyle(index),
        d: `M${left} ${low}L${knee} ${top}`,
      }),
      svg(
        "text",
        {
          class: "label",
          x: 24,
          y: index ? 18 : -8,
          transform: `translate(${left} ${low}) rotate(${slope})`,
        },
        `${name}: ${rough((rate * run.clockMhz) / 1e6)} TB/s`,
      ),
      plotMarker(index, at[0], at[1]),
    );
  });
  plot.append(
    svg("path", {
      class: "roof",
      d: `M${x.place(roof.peak / levels[0].rate)} ${top}H${PLOT.right}`,
    }),
    svg(
      "text",
      { class: "label", x: PLOT.right, y: top - 8, "text-anchor": "end" },
      `${roof.pipe} pipes never idle`,
    ),
  );

  const limit = Math.min(roof.peak, ...levels.map(({ rate, intensity }) => rate * intensity));
  byId("roofline").hidden = false;
  byId("roofline-note").textContent =
    `A mark cannot rise above the roof, or above the slope of its colour. This kernel reaches ` +
    `${percent(speed / limit)} of the nearest limit. ${roofMeaning(speed, limit, roof.peak)}`;
  const key = levels.map(({ name }, index) =>
    keyEntry(index, `this kernel, by the bytes that ${name} moves`),
  );
  byId("roofline").append(plot, html("p", { class: "key" }, ...key));
}
