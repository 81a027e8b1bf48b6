// One pinned search or query on the dashboard.

import { sql } from "../core/api.js";
import { busy, fill, h, problem, warnings } from "../core/dom.js";
import * as queries from "../core/queries.js";
import { current, href } from "../core/state.js";
import { line } from "../core/text.js";
import { marksFor } from "../logs/marks.js";
import { RowList, columnsFor } from "../logs/row-list.js";
import { rowsOf } from "../logs/row.js";
import { Histogram } from "../search/histogram.js";
import { locate, searchOf } from "../search/search.js";
import { ResultChart } from "../sql/result-chart.js";
import { resultTable } from "../sql/result-table.js";
import { stateOf } from "./saved.js";

/** @import { Buckets } from "../core/time.js" */
/** @import { Saved } from "./saved.js" */

const NEWEST_ROWS = 5;
const MAX_ROWS = 1000;

export class Panel {
  #title = h("h2");
  #notices = h("div", { class: "notices" });
  #body = h("div", { class: "panel-body" });
  #histogram = new Histogram();
  #rows = new RowList();
  #chart = new ResultChart();
  element = h("section", { class: "card panel" }, this.#title, this.#notices, this.#body);

  /**
   * @param {Saved} saved
   * @param {Buckets | undefined} buckets nothing for all time
   * @param {AbortSignal} signal
   */
  async show(saved, buckets, signal) {
    const { range } = current();
    fill(this.#title, h("a", { href: href({ ...stateOf(saved), range }) }, line(saved.name)));
    try {
      const work =
        saved.sql === undefined
          ? this.#search(saved, buckets, signal)
          : this.#query(saved.sql, buckets, signal);
      fill(this.#notices, warnings(await busy(this.#body, signal, work)));
    } catch (error) {
      if (!signal.aborted) {
        fill(this.#body);
        fill(this.#notices, problem(error));
      }
    }
  }

  /**
   * @param {Saved} saved
   * @param {Buckets | undefined} buckets
   * @param {AbortSignal} signal
   */
  async #search(saved, buckets, signal) {
    const state = { ...current(), ...stateOf(saved), range: current().range };
    const found = await locate(state, signal);
    if (!found) {
      fill(this.#body);
      return ["There are no rows yet."];
    }
    const { source } = found;
    const search = searchOf(source, state, buckets ?? found.buckets);
    fill(this.#body, this.#histogram.element, this.#rows.element);
    const [answer] = await Promise.all([
      sql(queries.rows(source, search.conditions, NEWEST_ROWS), signal),
      this.#histogram.load(search, signal),
    ]);
    const layout = {
      source,
      columns: columnsFor(source, state.columns),
      marks: marksFor(source, state.text),
    };
    this.#rows.show(layout, rowsOf(source, answer).reverse());
    return [...source.warnings, ...answer.cost.warnings];
  }

  /**
   * @param {string} query
   * @param {Buckets | undefined} buckets
   * @param {AbortSignal} signal
   */
  async #query(query, buckets, signal) {
    const times = buckets && {
      start: new Date(buckets.from).toISOString(),
      end: new Date(buckets.to).toISOString(),
    };
    const answer = await sql(query, signal, { ...times, limits: { max_rows_returned: MAX_ROWS } });
    fill(this.#body, this.#chart.element);
    this.#chart.show(answer);
    if (this.#chart.element.hidden) {
      fill(this.#body, resultTable(answer));
    }
    return [
      ...answer.cost.warnings,
      ...(answer.truncated ? [`This is from the first ${MAX_ROWS} rows of the answer.`] : []),
    ];
  }
}
