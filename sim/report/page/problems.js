// Diagnostics, and pictures of wrong outputs.
import { placeOf, run } from "./data.js";
import { byId, counted, fill, html, svg, whole } from "./dom.js";
import { onSelection, selectSide, selection, sideBadge, siteLink } from "./selection.js";

/** @param {import("./data.js").Diagnostic} diagnostic */
function diagnosticCard(diagnostic) {
  const { code, severity, count, parties, detail, mend } = diagnostic;
  const sides = parties.map(({ site, message }, side) =>
    html(
      "p",
      { class: "party" },
      sideBadge(side),
      html(
        "span",
        {},
        site >= 0 && siteLink(site, () => selectSide(diagnostic, side)),
        ` ${message}`,
      ),
    ),
  );
  const card = html(
    "article",
    { class: `problem ${severity}` },
    html(
      "h3",
      {},
      `${severity}: ${code}`,
      count > 1 && html("small", {}, ` ${counted(count, "time")}`),
    ),
    ...sides,
    detail && html("pre", {}, detail),
    mend && html("p", {}, html("b", {}, "To mend it: "), mend),
  );
  const mark = () => (card.hidden = selection.diagnostic !== diagnostic);
  onSelection(mark);
  mark();
  return card;
}

/** @param {import("./data.js").MismatchMap} map */
function mismatchPicture({ rows, cols, cellRows, cellCols, wrong }) {
  const [down, across] = [Math.ceil(rows / cellRows), Math.ceil(cols / cellCols)];
  const [left, top] = [64, 20];
  const [width, height] = [Math.min(28, 384 / across), Math.min(28, 256 / down)];
  const cells = wrong.map((count, index) => {
    const [y, x] = [Math.floor(index / across), index % across];
    const lastRow = Math.min((y + 1) * cellRows, rows) - 1;
    const lastCol = Math.min((x + 1) * cellCols, cols) - 1;
    const share = count / ((lastRow - y * cellRows + 1) * (lastCol - x * cellCols + 1));
    return svg(
      "rect",
      {
        x: left + x * width,
        y: top + y * height,
        width,
        height,
        class: count ? "wrong" : "right",
        "fill-opacity": count ? 0.45 + 0.55 * share : 1,
      },
      svg(
        "title",
        {},
        `${whole(count)} wrong in rows ${y * cellRows} to ${lastRow}, ` +
          `columns ${x * cellCols} to ${lastCol}`,
      ),
    );
  });
  const [right, bottom] = [left + across * width, top + down * height];
  return svg(
    "svg",
    {
      class: "mismatch",
      width: right + 70,
      height: bottom + 4,
      role: "img",
      "aria-label": "Where the wrong elements are",
    },
    ...cells,
    svg("text", { x: left, y: 13 }, "column 0"),
    across > 3 && svg("text", { x: right, y: 13, "text-anchor": "end" }, `${cols - 1}`),
    svg("text", { x: left - 6, y: top + 10, "text-anchor": "end" }, "row 0"),
    down > 1 && svg("text", { x: left - 6, y: bottom, "text-anchor": "end" }, `${rows - 1}`),
  );
}

/** @param {import("./data.js").Output} output */
function mismatchCard({ name, shape, elements, mismatches, unwritten, text, map }) {
  return html(
    "article",
    { class: "problem error" },
    html("h3", {}, `mismatch in ${name}`, html("small", {}, ` ${shape}`)),
    html(
      "p",
      {},
      `${whole(mismatches)} of ${whole(elements)} elements are wrong.`,
      unwritten > 0 && ` ${whole(unwritten)} were never written; they are compared as zeros.`,
      map &&
        ` Each cell below is ${map.cellRows} × ${map.cellCols}; a coloured one has wrong elements.`,
    ),
    map && mismatchPicture(map),
    text && html("pre", {}, text),
  );
}

/** One is shown at a time, so that the timeline stays near it. */
function offerDiagnostics() {
  const list = byId("diagnostic");
  list.hidden = run.diagnostics.length < 2;
  fill(
    list,
    run.diagnostics.map(({ code, parties }, value) => {
      const places = parties
        .flatMap(({ site }) => (site >= 0 ? [placeOf(site)] : []))
        .join(" and ");
      return html(
        "option",
        { value },
        `${value + 1} of ${run.diagnosticCount}: ${code}, ${places}`,
      );
    }),
  );
  list.addEventListener("change", () => selectSide(run.diagnostics[list.value], 0));
}

export function showProblems() {
  offerDiagnostics();
  const leftOut = run.diagnosticCount - run.diagnostics.length;
  const cards = [
    ...run.diagnostics.map(diagnosticCard),
    ...run.outputs.filter((output) => output.mismatches).map(mismatchCard),
  ];
  byId("problems").hidden = cards.length === 0;
  byId("problems").append(...cards);
  if (leftOut)
    byId("problems").append(html("p", { class: "note" }, `${whole(leftOut)} more are left out.`));
}
