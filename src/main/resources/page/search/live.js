// Follows the rows that arrive, whatever their time, by the tail route.

import { post } from "../core/api.js";
import { LEVEL } from "../core/queries.js";
import { fieldOf, rowsOf } from "../logs/row.js";

/** @import { Filter, State } from "../core/state.js" */
/** @import { Source } from "../core/tables.js" */
/** @import { Row } from "../logs/row.js" */

/** If more wait, the server skips the earliest. */
const MAX_WAITING = 5000;

export class Live {
  #source;
  #state;

  /** @type {string | undefined} */
  #cursor;

  /** How many rows of the search came too fast to be shown. */
  skipped = 0;

  /**
   * @param {Source} source
   * @param {State} state
   */
  constructor(source, state) {
    this.#source = source;
    this.#state = state;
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
    return rowsOf(this.#source, { columns, rows: arrived })
      .filter((row) => passes(row, this.#state.filters))
      .reverse();
  }

  /**
   * @param {string | undefined} cursor
   * @param {number} limit
   * @param {AbortSignal} signal
   */
  #ask(cursor, limit, signal) {
    return post(
      "tail",
      { index: this.#source.name, search: this.#state.text, cursor, limit },
      signal,
    );
  }
}

/**
 * The route takes only a search, so this does what `filtering` has SQL do.
 * @param {Row} row
 * @param {Filter[]} filters
 */
function passes(row, filters) {
  /** @param {Filter} filter */
  const has = ({ field, value }) =>
    (fieldOf(row, field)?.text ?? (field === LEVEL ? row.level : undefined)) === value;
  return filters.every((filter) =>
    filter.not
      ? !has(filter)
      : filters.some((other) => !other.not && other.field === filter.field && has(other)),
  );
}
