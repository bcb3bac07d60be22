// A map of each on-chip buffer that the block in focus uses.
import { onSameLine, operandText, run } from "./data.js";
import { byId, fill, hex, html, percent, size } from "./dom.js";
import { onSelection, select, selection, sideBadge } from "./selection.js";

/** Tiles on the same bytes are one room.
 * @typedef {{address: number, bytes: number, name: string, shape: string, sites: number[],
 *   level: number}} Room */

const MOST_LISTED = 48;

/** What the kernel calls it: the shortest way, which is most often a plain name.
 * @param {import("./data.js").Tile[]} tiles */
function roomName(tiles) {
  const uses = tiles.flatMap((tile) => tile.uses);
  // In a call such as pto_valid(sum, m, n), the tile comes first.
  const texts = uses.map(([site, operand]) =>
    operandText(site, operand).replace(/^\w+\(([^,()]+),.*/, "$1"),
  );
  return texts.filter(Boolean).sort((a, b) => a.length - b.length)[0] ?? uses[0]?.[2] ?? "";
}

/** Rooms that overlap go on different levels. @param {number} buffer */
function roomsOf(buffer) {
  /** @type {Map<string, import("./data.js").Tile[]>} */
  const groups = new Map();
  for (const tile of run.focus.tiles.filter((tile) => tile.buffer === buffer)) {
    const key = `${tile.address} ${tile.bytes}`;
    groups.set(key, [...(groups.get(key) ?? []), tile]);
  }
  /** @type {number[]} */
  const levelEnds = [];
  return [...groups.values()]
    .sort(([a], [b]) => a.address - b.address || b.bytes - a.bytes)
    .map((tiles) => {
      const { address, bytes, dtype, rows, cols } = tiles[0];
      const level = [...levelEnds, 0].findIndex((end) => end <= address);
      levelEnds[level] = address + bytes;
      return {
        address,
        bytes,
        level,
        name: roomName(tiles),
        shape: `${dtype} ${rows}×${cols}`,
        sites: tiles.flatMap((tile) => tile.uses.map(([site]) => site)),
      };
    });
}

/** @param {Room[]} rooms  by address */
function bytesUsed(rooms) {
  let [used, end] = [0, 0];
  for (const { address, bytes } of rooms) {
    used += Math.max(address + bytes - Math.max(address, end), 0);
    end = Math.max(end, address + bytes);
  }
  return used;
}

/** The sides of the diagnostic that reach its bytes through a room.
 * @param {number} buffer @param {Room} room */
function sidesIn(buffer, room) {
  const { bytes, parties = [] } = selection.diagnostic ?? {};
  const meets =
    bytes?.buffer === buffer &&
    bytes.first < room.address + room.bytes &&
    bytes.last >= room.address;
  return parties.flatMap(({ site }, side) =>
    meets && room.sites.includes(site) ? [sideBadge(side)] : [],
  );
}

/** @param {number} buffer @param {Room[]} rooms */
function bufferMap(buffer, rooms) {
  const { label, name, isSecond, bytes } = run.focus.buffers[buffer];
  /** @param {number} first @param {number} count */
  const place = (first, count) =>
    `left: ${(100 * first) / bytes}%; width: ${(100 * count) / bytes}%;`;
  /** @param {Room} room */
  const attributes = (room) => ({
    class: room.sites.some((site) => onSameLine(site, selection.pick.site))
      ? "room picked"
      : "room",
    click: () => select({ site: room.sites[0] ?? -1 }),
  });
  const wrong =
    selection.diagnostic?.bytes?.buffer === buffer ? selection.diagnostic.bytes : undefined;
  const used = bytesUsed(rooms);
  const role = isSecond ? "of the second vector core" : name === label ? "" : name;
  return html(
    "div",
    { class: "buffer" },
    html(
      "h3",
      {},
      label,
      html(
        "small",
        {},
        ` ${role}${role && " ·"} ${size(used)} of ${size(bytes)} used (${percent(used / bytes)})`,
      ),
    ),
    html(
      "div",
      { class: "map", style: `--levels: ${1 + Math.max(...rooms.map((room) => room.level))}` },
      ...rooms.map((room) =>
        html(
          "div",
          {
            ...attributes(room),
            title: `${room.name} ${room.shape}`,
            style: `${place(room.address, room.bytes)} --level: ${room.level}`,
          },
          room.bytes / bytes > room.name.length / 110 && room.name,
        ),
      ),
      wrong &&
        html("i", {
          class: "wrong-bytes",
          style: place(wrong.first, wrong.last - wrong.first + 1),
        }),
    ),
    wrong &&
      html(
        "p",
        { class: "wrong-note" },
        `${selection.diagnostic?.code}: bytes ${hex(wrong.first)} to ${hex(wrong.last)}`,
      ),
    html(
      "div",
      { class: "rooms" },
      ...rooms
        .slice(0, MOST_LISTED)
        .map((room) =>
          html(
            "button",
            attributes(room),
            ...sidesIn(buffer, room),
            html("code", {}, room.name),
            html("small", {}, ` ${hex(room.address)} · ${room.shape} · ${size(room.bytes)}`),
          ),
        ),
      rooms.length > MOST_LISTED && `and ${rooms.length - MOST_LISTED} more`,
    ),
  );
}

export function showBuffers() {
  const rooms = run.focus.buffers.map((_, buffer) => roomsOf(buffer));
  const show = () => {
    const buttons = () => [...byId("maps").querySelectorAll("button")];
    const focused = buttons().indexOf(document.activeElement);
    fill(
      byId("maps"),
      rooms.map((list, buffer) => list.length > 0 && bufferMap(buffer, list)),
    );
    buttons()[focused]?.focus();
  };
  byId("buffers").hidden = run.focus.tiles.length === 0;
  byId("buffers-title").textContent = `On-chip buffers of block ${run.focus.block}`;
  if (run.focus.lacksTiles)
    byId("buffers-note").textContent = `Only the first ${run.focus.tiles.length} tiles are shown.`;
  onSelection(show);
  show();
}
