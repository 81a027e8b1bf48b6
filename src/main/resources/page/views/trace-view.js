// The spans and the logs of one trace.

import { sql } from "../core/api.js";
import { busy, fill, h, warnings } from "../core/dom.js";
import { count, plural } from "../core/format.js";
import * as queries from "../core/queries.js";
import { TRACES, chooseTable, findSource, holdsSpans } from "../core/tables.js";
import { line } from "../core/text.js";
import { HOUR } from "../core/time.js";
import { RowList, columnsFor } from "../logs/row-list.js";
import { rowsOf } from "../logs/row.js";
import { heading, timeOfRow } from "./heading.js";
import { waterfall } from "./waterfall.js";

/** @import { Filter, State } from "../core/state.js" */
/** @import { Source } from "../core/tables.js" */

const MAX_ROWS = 2000;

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
    const { field, value: id } = state.same[0] ?? { field: "trace_id", value: "" };
    const fromSpan = holdsSpans(state.table);
    const logTable = fromSpan ? await chooseTable(signal) : state.table;
    const logSource =
      logTable && !holdsSpans(logTable) ? await findSource(logTable, signal) : undefined;
    const usualField = logSource?.types.has("trace_id")
      ? "trace_id"
      : `${queries.ATTRIBUTE}trace_id`;
    const [spans, logs] = await Promise.all([
      rowsNear(
        await findSource(TRACES, signal),
        time,
        { field: "trace_id", value: id.toLowerCase() },
        signal,
      ),
      rowsNear(logSource, time, { field: fromSpan ? usualField : field, value: id }, signal),
    ]);
    const list = new RowList();
    if (logs) {
      list.show({ source: logs.source, columns: columnsFor(logs.source, []) }, logs.rows);
      list.find(state.row)?.classList.add("anchor");
    }
    fill(
      this.element,
      heading("Trace", h("code", { class: "label" }, line(id))),
      h(
        "div",
        { class: "notices" },
        warnings([...(spans?.warnings ?? []), ...(logs?.warnings ?? [])]),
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
        h(
          "h2",
          {},
          plural(logs?.rows.length ?? 0, "log line"),
          logSource && h("span", { class: "quiet" }, ` in ${logSource.name}`),
        ),
        logs && list.element,
      ),
    );
  }
}

/**
 * The rows within an hour of a time, if there are any.
 * @param {Source | undefined} source
 * @param {number} time
 * @param {Filter} filter
 * @param {AbortSignal} signal
 */
async function rowsNear(source, time, filter, signal) {
  if (!source) {
    return undefined;
  }
  const conditions = [
    ...queries.within(source, { from: time - HOUR, to: time + HOUR }),
    ...queries.filtering(source, [filter]),
  ];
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
