// The spans and the logs of one trace.

import { sql } from "../core/api.js";
import { busy, fill, h, warnings } from "../core/dom.js";
import { count, plural } from "../core/format.js";
import * as queries from "../core/queries.js";
import { TRACES, findSource, holdsSpans, loadTables, matching, nameOf } from "../core/tables.js";
import { line } from "../core/text.js";
import { HOUR } from "../core/time.js";
import { TRACE_NAMES } from "../logs/row-details.js";
import { RowList, columnsFor } from "../logs/row-list.js";
import { placeOf, rowsOf } from "../logs/row.js";
import { heading, timeOfRow } from "./heading.js";
import { waterfall } from "./waterfall.js";

/** @import { State } from "../core/state.js" */

const MAX_ROWS = 2000;
const NO_SPAN = `_index NOT LIKE ${queries.literal(TRACES.replace("*", "%"))}`;

export class TraceView {
  element = h("div", { class: "view trace" });

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  show(state, signal) {
    fill(this.element);
    return busy(this.element, signal, this.#load(state, signal));
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #load(state, signal) {
    const time = timeOfRow(state);
    const id = state.same[0]?.value ?? "";
    const digits = id.toLowerCase().replace(/^([\da-f-]{36})$/, (uuid) => uuid.replaceAll("-", ""));
    const ofTrace = queries.anyOf(TRACE_NAMES, [id, digits, digits.toUpperCase()]);
    await loadTables(signal);
    const [spans, ...found] = await Promise.all([
      rowsNear(TRACES, time, [`trace_id = ${queries.literal(digits)}`], signal),
      ...logTables().map((name) =>
        rowsNear(name, time, name === "*" ? [ofTrace, NO_SPAN] : [ofTrace], signal),
      ),
    ]);
    const logs = found.filter((part) => part !== undefined);
    const lists = logs.map(({ source, rows }) => {
      const list = new RowList();
      list.show({ source, columns: columnsFor(source, []) }, rows);
      const asked = rows.find((row) => row.place.join() === placeOf(state.at, state.row).join());
      list.find(asked?.key ?? "")?.classList.add("anchor");
      return list.element;
    });
    fill(
      this.element,
      heading("Trace", h("code", { class: "label" }, line(id))),
      h(
        "div",
        { class: "notices" },
        warnings([spans, ...logs].flatMap((part) => part?.warnings ?? [])),
      ),
      h(
        "div",
        { class: "scroller" },
        h("h2", {}, plural(spans?.rows.length ?? 0, "span")),
        spans
          ? waterfall(spans.source, spans.rows)
          : h(
              "p",
              { class: "none" },
              "No span within an hour of the row has this id. Spans come by OTLP, at /v1/traces.",
            ),
        h("h2", {}, plural(logs.flatMap(({ rows }) => rows).length, "log line")),
        lists,
      ),
    );
  }
}

/** One pattern for all of them, unless they name their times differently. */
function logTables() {
  const tables = matching("*").filter((table) => !holdsSpans(nameOf(table)));
  const times = new Set(matching("*").map((table) => table.config.doc_mapping.timestamp_field));
  return tables.length > 1 && times.size === 1 ? ["*"] : tables.map(nameOf);
}

/**
 * The rows within an hour of a time, if there are any.
 * @param {string} table
 * @param {number} time
 * @param {string[]} wanted
 * @param {AbortSignal} signal
 */
async function rowsNear(table, time, wanted, signal) {
  const source = await findSource(table, signal);
  if (!source) {
    return undefined;
  }
  const conditions = [...queries.within(source, { from: time - HOUR, to: time + HOUR }), ...wanted];
  const answer = await sql(queries.rows(source, conditions, MAX_ROWS, "ASC"), signal);
  const cut =
    answer.rows.length === MAX_ROWS
      ? [`Only the first ${count(MAX_ROWS)} rows of ${source.name} are shown.`]
      : [];
  const rows = rowsOf(source, answer);
  return rows.length > 0
    ? { source, rows, warnings: [...answer.cost.warnings, ...cut] }
    : undefined;
}
