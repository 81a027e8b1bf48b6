// From what the address says to the rows that it means.

import { now, sql } from "../core/api.js";
import * as queries from "../core/queries.js";
import { href } from "../core/state.js";
import { chooseTable, requireSource } from "../core/tables.js";
import { HOUR, MINUTE, bucketsOf, wholeBuckets } from "../core/time.js";

/** @import { State } from "../core/state.js" */
/** @import { Source } from "../core/tables.js" */
/** @import { Buckets } from "../core/time.js" */

/**
 * One search at one moment.
 * @typedef {object} Search
 * @property {Source} source
 * @property {Buckets} buckets
 * @property {string[]} conditions
 * @property {string} where those of them that are not about the range, as one
 * @property {boolean} oldest whether the list begins with the oldest row
 * @property {string} subject what stays the same from one round of the live tail to the next
 */

/**
 * Fills in the table and the range that a state leaves open, with ones that hold data. Gives
 * nothing if no table does.
 * @param {State} state
 * @param {AbortSignal} signal
 * @returns {Promise<{source: Source, range: string, buckets: Buckets} | undefined>}
 */
export async function locate(state, signal) {
  const name = state.table || (await chooseTable(signal));
  if (!name) {
    return undefined;
  }
  const source = await requireSource(name, signal);
  const given = bucketsOf(state.range);
  if (given) {
    return { source, range: state.range, buckets: given };
  }
  const { oldest, newest } = (await sql(queries.timeBounds(source), signal)).rows[0];
  if (oldest === null) {
    const buckets = wholeBuckets({ from: now() - HOUR, to: now() });
    return (await chooseTable(signal)) ? { source, range: "all", buckets } : undefined;
  }
  const all = { from: Date.parse(String(oldest)), to: Date.parse(String(newest)) };
  const isCurrent = all.to > now() - HOUR / 2 && all.to < now() + MINUTE;
  const range = state.range !== "all" && isCurrent ? "1h" : "all";
  return { source, range, buckets: bucketsOf(range) ?? wholeBuckets(all) };
}

/**
 * @param {Source} source
 * @param {State} state
 * @param {Buckets} buckets
 * @returns {Search}
 */
export function searchOf(source, state, buckets) {
  const chosen = [...queries.searching(state.text), ...queries.filtering(source, state.filters)];
  return {
    source,
    buckets,
    conditions: [...queries.within(source, buckets), ...chosen],
    where: chosen.join(" AND "),
    oldest: state.oldest,
    subject: href(state),
  };
}

/**
 * The parameters that name a search's rows, for the routes of patterns.
 * @param {Search} search
 */
export function parametersOf({ source, buckets, where }) {
  const [start, end] = [buckets.from, buckets.to].map((time) => new Date(time).toISOString());
  return { index: source.name, where, start, end };
}
