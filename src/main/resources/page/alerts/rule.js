// Alert rules as the API has them, and how their alerts are shown.

import { h } from "../core/dom.js";
import { measure } from "../core/format.js";
import { grid } from "../core/grid.js";
import { approximate } from "../core/json.js";
import * as queries from "../core/queries.js";
import { requireSource } from "../core/tables.js";
import { line } from "../core/text.js";
import { wallClock } from "../core/time.js";

/** @import { State } from "../core/state.js" */

/**
 * @typedef {object} Rule
 * @property {string} [search]
 * @property {string} [sql]
 * @property {string} [logql]
 * @property {string} [index]
 * @property {string} [window]
 * @property {string[]} [by]
 * @property {string} every
 * @property {string} [for]
 * @property {unknown} [threshold]
 * @property {Record<string, string>} [labels]
 * @property {Record<string, string>} [annotations]
 */

/**
 * @typedef {object} Status
 * @property {string | null} evaluated_at
 * @property {string | null} error
 * @property {string[]} warnings
 * @property {number} firing
 * @property {number} pending
 * @property {Alert[]} alerts
 * @property {string[]} receivers
 * @property {string | null} delivery_error
 */

/** @typedef {Rule & {id: string, etag: string, author: string, status: Status}} StoredRule */
/** @typedef {{labels: Record<string, string>, annotations: Record<string, string>, value: unknown, active_at: string, fired_at: string | null}} Alert */
/** @typedef {Alert & {time: string, status: string}} AlertEvent */

/** Every alert of a rule has these. */
const COMMON_LABELS = ["tenant", "rule_id", "alertname"];

/** @param {string} id */
export const routeOf = (id) => `alert-rules/${encodeURIComponent(id)}`;

/**
 * A rule that fires when the search or the query of a state finds something.
 * @param {State} state
 * @param {AbortSignal} signal
 * @returns {Promise<Rule>}
 */
export async function draftOf({ rule, sql, table, text, filters }, signal) {
  if (rule === "+sql") {
    return { sql, every: "1m" };
  }
  if (filters.length === 0 && !queries.dependsOnZone(text)) {
    return { index: table || "*", search: text, window: "5m", threshold: "> 0", every: "1m" };
  }
  const source = await requireSource(table, signal);
  const conditions = [...queries.searching(text), ...queries.filtering(source, filters)];
  return { sql: queries.recentCount(source, conditions), threshold: "> 0", every: "1m" };
}

/** @param {Status} status */
export function stateBadge({ evaluated_at, error, warnings, firing, pending }) {
  if (error || firing > 0) {
    return h("span", { class: "badge error" }, error ? "cannot run" : `${firing} firing`);
  }
  if (pending === 0 && warnings.length > 0) {
    return h("span", { class: "badge warning", title: warnings.join("\n") }, "warning");
  }
  return h(
    "span",
    { class: pending > 0 ? "badge warning" : "badge" },
    pending > 0 ? `${pending} pending` : evaluated_at ? "ok" : "not run yet",
  );
}

/** @param {AlertEvent[]} events */
export function eventGrid(events) {
  return grid(
    ["Time", "State", "Value", "Labels"],
    events.map(({ time, status, value, labels, annotations }) => [
      wallClock(Date.parse(time)).slice(0, 19),
      h(
        "span",
        { class: `badge ${status === "firing" ? "error" : status === "pending" ? "warning" : ""}` },
        status,
      ),
      value !== null && status !== "resolved" && measure(approximate(value)),
      h(
        "code",
        { class: "wrapped" },
        line(
          labels.alertname === "SiglakeRuleFailed"
            ? `The rule cannot run. ${annotations.error}`
            : Object.entries(labels)
                .filter(([name]) => !COMMON_LABELS.includes(name))
                .map((label) => label.join("="))
                .join("  "),
        ),
      ),
    ]),
  );
}
