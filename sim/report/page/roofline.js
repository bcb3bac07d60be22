// The kernel's speed against what memory and arithmetic allow.
import { run } from "./data.js";
import { brief, byId, percent, rough, svg } from "./dom.js";
import { PLOT, plotFrame } from "./plot.js";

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

export function showRoofline() {
  const roof = run.explanation?.roofline;
  if (!roof?.operations || !roof.bytes || !roof.peak || !run.cycles) return;
  const speed = roof.operations / run.cycles;
  const levels = [
    { name: "L2", rate: roof.l2Rate, intensity: roof.operations / roof.bytes, colour: "MTE2" },
    { name: "HBM", rate: roof.hbmRate, intensity: roof.operations / roof.hbmBytes, colour: "M" },
  ].filter(({ intensity }) => Number.isFinite(intensity));
  const x = decadeScale(levels.flatMap(({ rate, intensity }) => [intensity, roof.peak / rate, roof.peak / rate / 4]),
    PLOT.left, PLOT.right);
  const y = decadeScale([speed, roof.peak / 4, roof.peak], PLOT.bottom, PLOT.top);
  const plot = plotFrame("The roofline", { title: "operations for each byte moved", ticks: x.ticks },
    { title: "operations per cycle", ticks: y.ticks });

  const top = y.place(roof.peak);
  levels.forEach(({ name, rate, intensity, colour }, index) => {
    const first = Math.max(x.least, y.least / rate);
    const [left, low, knee] = [x.place(first), y.place(first * rate), x.place(roof.peak / rate)];
    const slope = (Math.atan2(top - low, knee - left) * 180) / Math.PI;
    const [style, at] = [`--colour: var(--${colour})`, [x.place(intensity), y.place(speed)]];
    plot.append(
      svg("path", { class: "roof", style, d: `M${left} ${low}L${knee} ${top}` }),
      svg("text", { class: "label", x: 24, y: index ? 18 : -8, transform: `translate(${left} ${low}) rotate(${slope})` },
        `${name}: ${rough((rate * run.clockMhz) / 1e6)} TB/s`),
      svg("path", { class: "point", style, transform: `translate(${at})`,
        d: index ? "M0-8L8 0 0 8-8 0Z" : "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0" }),
      svg("text", { class: "label", x: at[0] + 12, y: at[1] + (index ? 24 : 8) }, `this kernel, by its ${name} bytes`));
  });
  plot.append(
    svg("path", { class: "roof", d: `M${x.place(roof.peak / levels[0].rate)} ${top}H${PLOT.right}` }),
    svg("text", { class: "label", x: PLOT.right, y: top - 8, "text-anchor": "end" },
      `${roof.pipe} pipes never idle`));

  const limit = Math.min(roof.peak, ...levels.map(({ rate, intensity }) => rate * intensity));
  byId("roofline").hidden = false;
  byId("roofline-note").textContent =
    `No kernel rises above the lines. This one reaches ${percent(speed / limit)} of the lowest line over it. ` +
    (limit < roof.peak ? "That is a slope, so moving fewer bytes would lift the limit."
      : "That is the flat roof, so only fewer operations would lift the limit.");
  byId("roofline").append(plot);
}
