// What the reader has picked. Every view shows it in its own way.
import { placeOf, run } from "./data.js";
import { html } from "./dom.js";

/**
 * A line, and perhaps one execution of it.
 * @typedef {object} Pick
 * @property {number} site
 * @property {{launch: number, block: number, lane: number, position: number}} [execution]
 * @property {import("./tracks.js").Slice} [slice]
 * @property {string} [by]  the view that picked it
 */

export const selection = {
  /** @type {Pick} */
  pick: { site: -1 },
  /** @type {import("./data.js").Diagnostic | undefined} */
  diagnostic: run.diagnostics[0],
};

/** @type {(() => void)[]} */
const followers = [];

/** @param {() => void} follower */
export function onSelection(follower) {
  followers.push(follower);
}

/** @param {Pick} pick */
export function select(pick) {
  selection.pick = pick;
  for (const follower of followers) follower();
}

/** @param {import("./data.js").Diagnostic} diagnostic @param {number} side */
export function selectSide(diagnostic, side) {
  const party = diagnostic.parties[side];
  selection.diagnostic = diagnostic;
  select({ site: party.site, execution: { launch: 0, ...party }, by: "problems" });
}

/** The letter that stands for a side of the diagnostic in every view. @param {number} side */
export function sideBadge(side) {
  return html("span", { class: "side" }, "AB"[side]);
}

/** @param {number} site @param {() => void} click */
export function siteLink(site, click = () => select({ site })) {
  return html("button", { class: "link", click }, placeOf(site));
}
