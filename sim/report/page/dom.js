// Making elements and words. Text only ever becomes text nodes, never markup.

/** @typedef {Node | string | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes  a function is a listener for the event of that name
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, String(value));
  }
  fill(element, children);
  return element;
}

/** @param {Element} element @param {Child[]} children */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Attributes} attributes @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id @returns {any} */
export function byId(id) {
  return document.getElementById(id);
}

/** @param {string} id @returns {any} */
export function jsonIn(id) {
  return JSON.parse(byId(id).textContent);
}

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SIGNIFICANT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** @param {number} value */
export const whole = (value) => WHOLE.format(value);
/** @param {number} value */
export const rough = (value) => SIGNIFICANT.format(value);
/** @param {number} share */
export const percent = (share) => `${Math.round(100 * share)}%`;
/** @param {number} value */
export const hex = (value) => `0x${value.toString(16)}`;
/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number} bytes */
export const size = (bytes) => (bytes < 1024 ? `${bytes} B` : `${rough(bytes / 1024)} KiB`);
/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

/** 840, 12.3k, 456k, 7.89M. @param {number} value */
export function brief(value) {
  if (value < 1e4) return whole(value);
  if (value < 1e6) return `${rough(value / 1e3)}k`;
  return value < 1e9 ? `${rough(value / 1e6)}M` : `${rough(value / 1e9)}G`;
}

/** The least of 1, 2 and 5 times a power of ten that is not below `least`. @param {number} least */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * A figure with its caption.
 * @param {string} caption @param {string} figure @param {Child} note
 */
export function statistic(caption, figure, note) {
  return html(
    "div",
    { class: "card statistic" },
    html("h2", {}, caption),
    html("strong", {}, figure),
    html("p", {}, note),
  );
}

/**
 * Calls the action for a plain key that `actions` names.
 * @param {HTMLElement} element @param {Record<string, () => void>} actions
 */
export function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key))
      return;
    event.preventDefault();
    actions[event.key]();
  });
}
