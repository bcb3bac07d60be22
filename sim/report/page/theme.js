// Light and dark, and canvases that follow them.
import { byId } from "./dom.js";

/** @type {(() => void)[]} */
const painters = [];
/** @type {Map<string, string>} */
const inks = new Map();

/** A colour of theme.css. @param {string} name */
export function ink(name) {
  if (!inks.has(name))
    inks.set(name, getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim());
  return inks.get(name) ?? "";
}

/** Calls it whenever the colours or the window's size change. @param {() => void} painter */
export function onRepaint(painter) {
  painters.push(painter);
}

function repaint() {
  inks.clear();
  for (const painter of painters) painter();
}

/**
 * Clears a canvas and sizes it for the screen, in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} height @param {number} width
 */
export function freshPen(canvas, height, width = canvas.clientWidth) {
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return pen;
}

/** Slanted lines. @param {CanvasRenderingContext2D} pen @param {string} colour */
export function hatching(pen, colour) {
  const cell = document.createElement("canvas");
  cell.width = cell.height = 6;
  const lines = /** @type {CanvasRenderingContext2D} */ (cell.getContext("2d"));
  lines.fillStyle = colour;
  for (let x = 0; x < 6; x++) lines.fillRect(x, 5 - x, 1, 1);
  return pen.createPattern(cell, "repeat") ?? colour;
}

export function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} dark */
  const choose = (dark) => {
    document.documentElement.classList.toggle("dark", dark);
    byId("theme").textContent = dark ? "Light" : "Dark";
    repaint();
  };
  byId("theme").addEventListener("click", () =>
    choose(!document.documentElement.classList.contains("dark")),
  );
  system.addEventListener("change", () => choose(system.matches));
  addEventListener("resize", repaint);
  choose(system.matches);
}
