// Follows the rows that arrive, whatever their time, by the tail route.

import { post } from "../core/api.js";
import { rowsOf } from "../logs/row.js";

/** @import { Search } from "./search.js" */

/** If more wait, the server skips the earliest. */
const MAX_WAITING = 5000;

export class Live {
  #search;

  /** @type {string | undefined} */
  #cursor;

  /** How many rows of the search came too fast to be shown. */
  skipped = 0;

  /** @param {Search} search */
  constructor(search) {
    this.#search = search;
  }

  /**
   * Begins with what arrives from now on.
   * @param {AbortSignal} signal
   */
  async start(signal) {
    this.#cursor ??= (await this.#ask(undefined, 0, signal)).cursor;
  }

  /**
   * The rows since the last call that succeeded, the newest first.
   * @param {AbortSignal} signal
   */
  async next(signal) {
    /** @type {Record<string, unknown>[]} */
    const arrived = [];
    let page = { cursor: this.#cursor, more: true, skipped: 0, rows: [] };
    let skipped = 0;
    while (page.more && arrived.length < MAX_WAITING) {
      page = await this.#ask(page.cursor, MAX_WAITING, signal);
      arrived.push(...page.rows);
      skipped += page.skipped;
    }
    this.#cursor = page.cursor;
    this.skipped += skipped;
    const columns = Object.keys(arrived[0] ?? {}).filter((column) => column !== "$time");
    return rowsOf(this.#search.source, { columns, rows: arrived }).reverse();
  }

  /**
   * @param {string | undefined} cursor
   * @param {number} limit
   * @param {AbortSignal} signal
   */
  #ask(cursor, limit, signal) {
    const { source, where } = this.#search;
    return post("tail", { index: source.name, where, cursor, limit }, signal);
  }
}
