// What the stored bytes are for.

import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { bytes } from "../core/format.js";
import { grid } from "../core/grid.js";

/** @typedef {{bytes: number, parts: Record<string, number>}} Use */

/** @type {Record<string, string>} */
const PARTS = {
  live_data: "rows",
  awaiting_cleanup: "replaced files",
  deleted_indexes: "deleted indexes",
  job_results: "results of jobs",
  reserve: "reserve for a full disk",
};

/** @param {AbortSignal} signal */
export async function diskUse(signal) {
  /** @type {{directory: Use & {location: string}, elsewhere: (Use & {location: string})[], tables: (Use & {index_id: string})[]}} */
  const { directory, elsewhere, tables } = await get("storage", signal);
  const headings = ["Size", "Of which"];
  return [
    grid(
      ["Table", ...headings],
      tables.map((table) => cells(table.index_id, table)),
    ),
    grid(
      ["Place, for all tenants", ...headings],
      [directory, ...elsewhere].map((place) => cells(place.location, place)),
    ),
  ];
}

/**
 * @param {string} name
 * @param {Use} use
 */
function cells(name, use) {
  const byPurpose = Map.groupBy(
    Object.entries(use.parts),
    ([part]) => PARTS[part] ?? (part.startsWith("wal_") ? "write-ahead log" : part),
  );
  const parts = [...byPurpose]
    .map(([purpose, sizes]) => ({ purpose, size: sizes.reduce((sum, [, size]) => sum + size, 0) }))
    .filter(({ size }) => size > 0)
    .sort((a, b) => b.size - a.size);
  return [
    name,
    bytes(use.bytes),
    h(
      "span",
      { class: "wrapped quiet" },
      parts.map(({ purpose, size }) => `${purpose} ${bytes(size)}`).join(" · "),
    ),
  ];
}
