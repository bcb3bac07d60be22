// Drawing the timeline's rows, and the strip of all cores.
import { onSameLine, run } from "./data.js";
import { roundStep, whole } from "./dom.js";
import { freshPen, hatching, ink } from "./theme.js";
import {
  WAIT,
  WORK,
  cores,
  eachOverviewPart,
  extent,
  firstEndingFrom,
  sliceName,
  tracksByNumber,
} from "./tracks.js";

/**
 * A row of the picture has a track, the blocks of a core, tasks or a channel; or else the axis.
 * @typedef {{top: number, height: number, label: string, note?: string,
 *   track?: import("./tracks.js").Track, core?: import("./tracks.js").Core,
 *   tasks?: import("./data.js").Task[], channel?: number}} Band
 *
 * @typedef {object} Scene
 * @property {number} start
 * @property {number} end
 * @property {Band[]} bands
 * @property {number} site  whose line stands out, or -1
 * @property {import("./tracks.js").Slice | undefined} slice
 * @property {(Marked | undefined)[]} sides  of the diagnostic
 *
 * @typedef {import("./tracks.js").Slice | import("./data.js").Task} Marked
 *
 * @typedef {{pen: CanvasRenderingContext2D, scene: Scene, width: number,
 *   x: (cycle: number) => number, hatch: string | CanvasPattern}} Easel
 */

const [MOST_ARROWS, CROWD_PIXELS] = [100, 3];

/** Fills a span, no narrower than a pixel, and returns what can be seen of it.
 * @param {Easel} easel @param {{start: number, end: number}} span
 * @param {number} top @param {number} height */
function paintSpan({ pen, x, width }, { start, end }, top, height) {
  const left = Math.max(x(start), -2);
  const wide = Math.min(x(end), width + 2) - left;
  pen.fillRect(left, top, wide > 3 ? wide - 1 : Math.max(wide, 1), height);
  return { left, wide };
}

/** @param {Easel} easel @param {string} text @param {{left: number, wide: number}} room
 * @param {number} middle @param {string} colour */
function paintLabel({ pen }, text, { left, wide }, middle, colour) {
  if (wide < 24 || pen.measureText(text).width > wide - 6) return;
  pen.fillStyle = ink(colour);
  pen.fillText(text, Math.max(left, 0) + 3, middle);
}

/** @template {{start: number, end: number}} T @param {Scene} scene @param {T[]} spans */
function visible(scene, spans) {
  const first = firstEndingFrom(spans, scene.start);
  let past = firstEndingFrom(spans, scene.end);
  // Sets may lie inside the span that reaches past the end.
  for (let next = past; next < Math.min(past + 64, spans.length); next++)
    if (spans[next].start <= scene.end) past = next + 1;
  return spans.slice(first, past);
}

/** @param {Easel} easel @param {Band} band @param {number} bottom */
function paintAxis({ pen, scene, width, x }, band, bottom) {
  const step = Math.max(1, roundStep(((scene.end - scene.start) * 90) / width));
  const first = Math.ceil((scene.start - extent.start) / step) * step;
  for (let cycle = first; extent.start + cycle <= scene.end; cycle += step) {
    const left = Math.round(x(extent.start + cycle));
    pen.fillStyle = ink("rule");
    pen.fillRect(left, band.top + 4, 1, bottom);
    pen.fillStyle = ink("muted");
    const label = whole(cycle + 0);
    if (left + 4 + pen.measureText(label).width <= width)
      pen.fillText(label, left + 4, band.top + band.height / 2);
  }
}

/** Where a track's slices were left out, its busy share stands in for them.
 * @param {Easel} easel @param {Band} band @param {import("./tracks.js").Track} track */
function paintOverview(easel, { top, height }, track) {
  const [first, last] = [track.slices[0]?.start ?? 0, track.slices.at(-1)?.end ?? 0];
  easel.pen.globalAlpha = 0.5;
  easel.pen.fillStyle = ink(track.pipe);
  eachOverviewPart(track, (start, end, busy) => {
    if (end > first && end <= last) return;
    const span = { start: end > last ? Math.max(start, last) : start, end };
    if (span.end > easel.scene.start && span.start < easel.scene.end)
      easel.pen.fillRect(
        easel.x(span.start),
        top + height - 7,
        easel.x(span.end) - easel.x(span.start),
        -busy * (height - 10),
      );
  });
  easel.pen.globalAlpha = 1;
}

/** With several slices to a pixel, a bar's height is the share of its time that the pipe is busy.
 * @param {Easel} easel @param {Band} band @param {import("./tracks.js").Slice[]} slices */
function paintCrowd({ pen, x, width }, { top, height }, slices) {
  const busy = new Float32Array(Math.ceil(width / CROWD_PIXELS));
  for (const { kind, start, end } of slices) {
    const [from, to] = [
      Math.max(x(start), 0) / CROWD_PIXELS,
      Math.min(x(end), width) / CROWD_PIXELS,
    ];
    for (let bar = Math.floor(from); kind === WORK && bar < to; bar++)
      busy[bar] += Math.min(to, bar + 1) - Math.max(from, bar);
  }
  pen.fillStyle = ink(slices[0].track.pipe);
  busy.forEach((share, bar) =>
    pen.fillRect(bar * CROWD_PIXELS, top + height - 7, CROWD_PIXELS, -share * (height - 10)),
  );
}

/** @param {Easel} easel @param {Band} band @param {import("./tracks.js").Slice[]} slices */
function paintSlices(easel, band, slices) {
  const { pen, scene } = easel;
  const [top, height] = [band.top + 3, band.height - 10];
  const standsOut = run.sites.map((_, site) => scene.site < 0 || onSameLine(site, scene.site));
  for (const slice of slices) {
    // Sets, and waits that cost nothing, are drawn only for the picked line.
    const isMark = slice.kind !== WORK && slice.start === slice.end;
    if (isMark && (scene.site < 0 || !standsOut[slice.site])) continue;
    pen.globalAlpha = standsOut[slice.site] ? 1 : 0.4;
    pen.fillStyle =
      slice.kind === WORK ? ink(slice.track.pipe) : isMark ? ink("text") : easel.hatch;
    const room = paintSpan(easel, slice, top, height);
    pen.globalAlpha = 1;
    if (slice.kind === WORK)
      paintLabel(
        easel,
        sliceName(slice),
        room,
        top + height / 2,
        standsOut[slice.site] ? "on-pipe" : "text",
      );
  }
}

/** @param {Easel} easel @param {Band} band @param {import("./tracks.js").Track} track */
function paintTrack(easel, band, track) {
  const { pen, scene, x } = easel;
  const slices = visible(scene, track.slices);
  const pixels = slices.length && x(slices[slices.length - 1].end) - x(slices[0].start);
  const isCrowded = slices.length > Math.max(1.5 * Math.min(pixels, easel.width), 200);
  (isCrowded ? paintCrowd : paintSlices)(easel, band, slices);
  if (track.core.isPartial) paintOverview(easel, band, track);
  pen.fillStyle = ink("text");
  for (const [start, end] of track.path)
    if (end > scene.start && start < scene.end)
      pen.fillRect(x(start), band.top + band.height - 6, x(end) - x(start), 3);
}

/** @param {Easel} easel @param {Band} band
 * @param {{start: number, end: number}[]} spans @param {(span: any) => string} name */
function paintNamed(easel, { top, height }, spans, name) {
  for (const span of visible(easel.scene, spans)) {
    easel.pen.fillStyle = ink("rule");
    const room = paintSpan(easel, span, top + 4, height - 7);
    if (room.wide > 24) paintLabel(easel, name(span), room, top + height / 2 + 1, "text");
  }
}

/** @param {Easel} easel @param {Band} band @param {number} channel */
function paintLoad({ pen, x, scene }, { top, height }, channel) {
  pen.fillStyle = ink("faint");
  pen.beginPath();
  pen.rect(0, top + height - 1, x(scene.end), 0.5);
  for (const [start, end, ...loads] of run.timeline.samples) {
    const tall = (loads[channel] / 100) * (height - 4);
    if (end > scene.start && start < scene.end)
      pen.rect(x(start), top + height - 1 - tall, x(end) - x(start), tall);
  }
  pen.fill();
}

/** @param {CanvasRenderingContext2D} pen @param {number[]} from @param {number[]} to */
function paintArrow(pen, [fromX, fromY], [toX, toY]) {
  const angle = Math.atan2(toY - fromY, toX - fromX);
  pen.beginPath();
  pen.moveTo(fromX, fromY);
  pen.lineTo(toX, toY);
  pen.stroke();
  pen.beginPath();
  pen.moveTo(toX, toY);
  for (const turn of [-0.45, 0.45])
    pen.lineTo(toX - 7 * Math.cos(angle + turn), toY - 7 * Math.sin(angle + turn));
  pen.fill();
}

/** Those of the waits that held a pipe back, unless they would hide the slices.
 * @param {Easel} easel @param {Map<unknown, Band>} bands */
function paintArrows({ pen, scene, x }, bands) {
  let waits = scene.bands.flatMap(({ track }) =>
    visible(scene, track?.slices ?? []).filter(
      (slice) =>
        slice.kind === WAIT &&
        slice.end > slice.start &&
        slice.rest.some((cycle, index) => index % 2 && cycle > slice.start),
    ),
  );
  if (waits.length > MOST_ARROWS) waits = [];
  if (scene.slice?.kind === WAIT) waits.push(scene.slice);
  pen.strokeStyle = pen.fillStyle = ink("text");
  for (const { rest, track, end } of waits)
    for (let i = 0; i < rest.length; i += 2) {
      const [from, to] = [bands.get(tracksByNumber.get(rest[i])), bands.get(track)];
      if (from && to && from !== to)
        paintArrow(
          pen,
          [x(rest[i + 1]), from.top + from.height / 2 - 2],
          [x(end), to.top + to.height / 2 - 2],
        );
    }
}

/** An instruction may start before its slice, while the one before it is still under way.
 * @param {Marked} span */
const trueStart = (span) =>
  "kind" in span && span.kind === WORK ? span.end - span.rest[0] : span.start;

/** @param {Scene} scene @param {Marked} span */
const bandOf = ({ bands }, span) =>
  bands.find((band) => ("track" in span ? band.track === span.track : band.tasks?.includes(span)));

/** @param {Easel} easel @param {Marked} span */
function paintOutline({ pen, x, scene }, span) {
  const band = bandOf(scene, span);
  if (!band) return;
  const [left, right] = [x(trueStart(span)), x(span.end)];
  pen.strokeStyle = ink(scene.sides.includes(span) ? "bad" : "text");
  pen.lineWidth = 3;
  pen.strokeRect(left - 1, band.top + 2, right - left + 1, band.height - 8);
}

/** A's badge is on top of its slice and B's below, so that neither hides the other.
 * @param {Easel} easel @param {Marked} span
 * @param {number} side */
function paintSide({ pen, x, scene }, span, side) {
  const band = bandOf(scene, span);
  if (!band) return;
  const [middle, level] = [
    x((trueStart(span) + span.end) / 2),
    band.top + (side ? band.height : -4),
  ];
  pen.fillStyle = ink("bad");
  pen.beginPath();
  pen.arc(middle, level, 10, 0, 2 * Math.PI);
  pen.fill();
  pen.fillStyle = ink("card");
  pen.font = "bold 13px system-ui, sans-serif";
  pen.textAlign = "center";
  pen.fillText("AB"[side], middle, level + 1);
}

/** @param {HTMLCanvasElement} canvas @param {Scene} scene */
export function paintScene(canvas, scene) {
  const bottom = scene.bands.reduce((sum, band) => sum + band.height, 0);
  const [width, pen] = [canvas.clientWidth, freshPen(canvas, bottom)];
  /** @type {Easel} */
  const easel = {
    pen,
    scene,
    width,
    hatch: hatching(pen, ink("muted")),
    x: (cycle) => ((cycle - scene.start) / (scene.end - scene.start)) * width,
  };
  for (const band of scene.bands) {
    if (band.track) paintTrack(easel, band, band.track);
    else if (band.core) paintNamed(easel, band, band.core.blocks, ({ block }) => `block ${block}`);
    else if (band.tasks) paintNamed(easel, band, band.tasks, ({ name }) => name);
    else if (band.channel !== undefined) paintLoad(easel, band, band.channel);
    else paintAxis(easel, band, bottom);
  }
  paintArrows(easel, new Map(scene.bands.map((band) => [band.track, band])));
  for (const span of [scene.slice, ...scene.sides]) if (span) paintOutline(easel, span);
  scene.sides.forEach((span, side) => span && paintSide(easel, span, side));
}

/** A line for each core, in the colour of its busiest pipe. @param {HTMLCanvasElement} canvas */
export function paintAllCores(canvas) {
  const height = Math.max(16, Math.min(2 * cores.length, 72));
  const [width, pen] = [canvas.clientWidth, freshPen(canvas, height)];
  const [tall, scale] = [height / cores.length, width / (extent.end - extent.start)];
  cores.forEach((core, index) => {
    /** @type {Map<number, {end: number, busy: number, pipe: string}>} */
    const busiest = new Map();
    for (const track of core.tracks)
      eachOverviewPart(track, (start, end, busy) => {
        if (busy > (busiest.get(start)?.busy ?? 0))
          busiest.set(start, { end, busy, pipe: track.pipe });
      });
    for (const [start, { end, busy, pipe }] of busiest) {
      const [left, right] = [start, end].map((cycle) => Math.round((cycle - extent.start) * scale));
      pen.globalAlpha = busy;
      pen.fillStyle = ink(pipe);
      pen.fillRect(left, index * tall, right - left, tall);
    }
  });
}
