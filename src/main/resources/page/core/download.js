// Saves the whole answer of a query as a file.

import { csv } from "./api.js";
import { h } from "./dom.js";

/**
 * @param {string} query
 * @param {AbortSignal} signal
 * @returns {Promise<number>} its bytes
 */
export async function downloadCsv(query, signal) {
  const file = await csv(query, signal);
  const url = URL.createObjectURL(file);
  h("a", { href: url, download: "siglake.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
  return file.size;
}
