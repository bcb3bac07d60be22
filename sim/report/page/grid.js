// One tile at one step: a picture of all of it, and the numbers of a window into it.
import { operandText, run } from "./data.js";
import { clamp, fill, hex, html, onKeys, whole } from "./dom.js";
import { freshPen, hatching, ink } from "./theme.js";

/** @typedef {{rows: number, cols: number, at: (row: number, col: number) => number | bigint | undefined}} Grid */

const [WINDOW_ROWS, WINDOW_COLS, PICTURE_WIDTH] = [8, 5, 312];

/** @type {Record<string, new (buffer: ArrayBuffer) => ArrayLike<number | bigint>>} */
const ARRAY_TYPES = {
  f32: Float32Array,
  f64: Float64Array,
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
};

/** The windows of all tiles move together, so that the same elements stand side by side. */
const corner = { row: 0, col: 0 };

/** @param {string} base64 */
const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

/** @param {number} snapshot @returns {Grid} */
function readGrid(snapshot) {
  const { rows, cols, type, ...encoded } = run.focus.snapshots[snapshot];
  const [values, holes] = [
    new ARRAY_TYPES[type](bytesOf(encoded.values).buffer),
    bytesOf(encoded.undefined),
  ];
  return {
    rows,
    cols,
    at(row, col) {
      const index = row * cols + col;
      return (holes[index >> 3] >> (index & 7)) & 1 ? undefined : values[index];
    },
  };
}

/** @param {number | bigint | undefined} value */
function shortValue(value) {
  if (value === undefined) return "?";
  const number = Number(value);
  if (!Number.isFinite(number)) return Number.isNaN(number) ? "NaN" : number > 0 ? "∞" : "−∞";
  if (Number.isInteger(number) && Math.abs(number) < 1e6) return String(number);
  const plain = Math.abs(number) >= 1e-3 && Math.abs(number) < 1e4;
  return plain
    ? String(Number(number.toPrecision(Math.abs(number) < 0.1 ? 2 : 4)))
    : number.toExponential(1);
}

/** @param {Grid} grid @param {(row: number, col: number) => void} visit */
function eachElement(grid, visit) {
  for (let row = 0; row < grid.rows; row++)
    for (let col = 0; col < grid.cols; col++) visit(row, col);
}

/** Blue below zero and orange above, deeper with size.
 * @param {HTMLCanvasElement} canvas @param {Grid} grid @param {import("./data.js").StepTile} valid */
function paintGrid(canvas, grid, valid) {
  const wide = Math.min(PICTURE_WIDTH / grid.cols, 22);
  const tall = Math.min(Math.max(wide, 6, 18 / grid.rows), 72 / grid.rows);
  const pen = freshPen(canvas, tall * grid.rows, wide * grid.cols);
  canvas.style.width = `${wide * grid.cols}px`;
  const hatch = hatching(pen, ink("muted"));
  let most = Number.MIN_VALUE;
  eachElement(grid, (row, col) => {
    const size = Math.abs(Number(grid.at(row, col)));
    if (size < Infinity && row < valid.rows && col < valid.cols) most = Math.max(most, size);
  });
  eachElement(grid, (row, col) => {
    const value = grid.at(row, col);
    const left = Math.round(col * wide);
    const depth = value === undefined ? 1 : Math.min(Math.sqrt(Math.abs(Number(value)) / most), 1);
    pen.globalAlpha =
      (Number.isNaN(depth) ? 1 : depth) * (row < valid.rows && col < valid.cols ? 1 : 0.5);
    pen.fillStyle =
      value === undefined ? hatch : ink(value < 0 ? "MTE2" : value >= 0 ? "M" : "text");
    pen.fillRect(left, row * tall, Math.round((col + 1) * wide) - left, tall);
  });
  pen.globalAlpha = 1;
  pen.strokeStyle = ink("good");
  pen.lineWidth = 2;
  pen.strokeRect(
    1,
    1,
    Math.min(valid.cols, grid.cols) * wide - 2,
    Math.min(valid.rows, grid.rows) * tall - 2,
  );
}

/** @param {Grid} before @param {Grid} after @param {import("./data.js").StepTile} valid
 * @param {number} row @param {number} col */
function valueCell(before, after, valid, row, col) {
  const [was, now] = [before.at(row, col), after.at(row, col)];
  const changed = !Object.is(was, now);
  const kinds = [
    changed && "changed",
    now === undefined && "undefined",
    (row >= valid.rows || col >= valid.cols) && "outside",
  ];
  return html(
    "td",
    {
      class: kinds.filter(Boolean).join(" "),
      title: `${now ?? "undefined"}${changed ? `; it was ${was ?? "undefined"}` : ""}`,
    },
    shortValue(now),
  );
}

/** @param {number} first @param {number} count */
const numbersFrom = (first, count) => Array.from({ length: count }, (_, index) => first + index);

/** @param {HTMLElement} table @param {HTMLElement} frame  marks the window on the picture
 * @param {Grid} before @param {Grid} after @param {import("./data.js").StepTile} valid */
function showWindow(table, frame, before, after, valid) {
  const [height, width] = [Math.min(WINDOW_ROWS, after.rows), Math.min(WINDOW_COLS, after.cols)];
  const rows = numbersFrom(clamp(corner.row, 0, after.rows - height), height);
  const cols = numbersFrom(clamp(corner.col, 0, after.cols - width), width);
  fill(table, [
    html("tr", {}, html("th"), ...cols.map((col) => html("th", {}, String(col)))),
    ...rows.map((row) =>
      html(
        "tr",
        {},
        html("th", {}, String(row)),
        ...cols.map((col) => valueCell(before, after, valid, row, col)),
      ),
    ),
  ]);
  frame.style.cssText =
    `top: ${(100 * rows[0]) / after.rows}%; height: ${(100 * height) / after.rows}%;` +
    `left: ${(100 * cols[0]) / after.cols}%; width: ${(100 * width) / after.cols}%`;
}

/** @param {HTMLCanvasElement} canvas @param {Grid} grid @param {() => void} moved */
function listenToPicture(canvas, grid, moved) {
  const [lastRow, lastCol] = [grid.rows - WINDOW_ROWS, grid.cols - WINDOW_COLS];
  /** @param {number} row @param {number} col */
  const moveTo = (row, col) => {
    Object.assign(corner, {
      row: clamp(Math.round(row), 0, lastRow),
      col: clamp(Math.round(col), 0, lastCol),
    });
    moved();
  };
  /** @param {PointerEvent} event */
  const follow = (event) =>
    event.buttons &&
    moveTo(
      (event.offsetY / canvas.clientHeight) * grid.rows - WINDOW_ROWS / 2,
      (event.offsetX / canvas.clientWidth) * grid.cols - WINDOW_COLS / 2,
    );
  canvas.addEventListener("pointerdown", follow);
  canvas.addEventListener("pointermove", follow);
  onKeys(canvas, {
    ArrowLeft: () => moveTo(corner.row, corner.col - WINDOW_COLS / 2),
    ArrowRight: () => moveTo(corner.row, corner.col + WINDOW_COLS / 2),
    ArrowUp: () => moveTo(corner.row - WINDOW_ROWS / 2, corner.col),
    ArrowDown: () => moveTo(corner.row + WINDOW_ROWS / 2, corner.col),
    Home: () => moveTo(0, 0),
    End: () => moveTo(Infinity, Infinity),
  });
}

/** @param {import("./data.js").StepTile} use @param {Grid} before @param {Grid} after */
function describeTile(use, before, after) {
  const { buffer, address, dtype, rows, cols } = run.focus.tiles[use.tile];
  let changed = 0;
  eachElement(
    after,
    (row, col) => (changed += Number(!Object.is(before.at(row, col), after.at(row, col)))),
  );
  return [
    `${dtype} ${rows}×${cols} at ${run.focus.buffers[buffer].label} ${hex(address)}`,
    (use.rows < rows || use.cols < cols) && `valid ${use.rows}×${use.cols}`,
    (after.rows < rows || after.cols < cols) && `first ${after.rows}×${after.cols} kept`,
    use.use === "written" && `${whole(changed)} changed`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {import("./data.js").Step} step */
export function tileCards(step) {
  /** @type {(() => void)[]} */
  const windows = [];
  const order = ["read", "unused", "written", "scratch"];
  return [...step.tiles]
    .sort((a, b) => order.indexOf(a.use) - order.indexOf(b.use))
    .map((use) => {
      const [before, after] = [readGrid(use.before), readGrid(use.after)];
      const canvas = html("canvas", {
        tabindex: 0,
        "aria-label": `All of ${use.name}; arrow keys move the window`,
      });
      const [table, frame] = [html("table"), html("i")];
      paintGrid(canvas, after, use);
      windows.push(() => showWindow(table, frame, before, after, use));
      windows[windows.length - 1]();
      listenToPicture(canvas, after, () => windows.forEach((show) => show()));
      return html(
        "figure",
        { class: `tile ${use.use}` },
        html(
          "figcaption",
          {},
          html("span", { class: "use" }, use.use),
          ` ${use.name} `,
          html("code", {}, operandText(step.site, use.operand)),
          html("small", {}, describeTile(use, before, after)),
        ),
        html("div", { class: "picture" }, canvas, frame),
        table,
      );
    });
}
