// An editor for any query, with its answer as a table and a chart.

import { ApiError, sql } from "../core/api.js";
import { busy, fill, h, icon, problem, warnings } from "../core/dom.js";
import { downloadCsv } from "../core/download.js";
import { bytes, count, duration, plural } from "../core/format.js";
import { approximate } from "../core/json.js";
import { go, settle } from "../core/state.js";
import { chooseTable, findSource, knownTables, loadTables } from "../core/tables.js";
import { keepButtons } from "../saved/keep-buttons.js";
import { sqlName } from "./completion.js";
import { Editor } from "./editor.js";
import { ResultChart } from "./result-chart.js";
import { resultTable } from "./result-table.js";

/** @import { Answer, Cost } from "../core/api.js" */
/** @import { State } from "../core/state.js" */

const MAX_ROWS = 1000;

export class SqlView {
  #editor = new Editor(
    () => go({ sql: this.#editor.text() }),
    () => this.#markStale(),
  );
  #chart = new ResultChart();
  #status = h("span", { class: "status quiet", role: "status" });
  #notices = h("div", { class: "notices" });
  #table = h("div", { class: "scroller", tabindex: 0, "aria-label": "Answer" });
  #cancel = h("button", { hidden: true, onclick: () => this.#stop("Cancelled.") }, "Cancel");
  element = h(
    "div",
    { class: "view sql" },
    this.#editor.element,
    h(
      "div",
      { class: "toolbar" },
      h(
        "button",
        { class: "primary", onclick: () => go({ sql: this.#editor.text() }) },
        "Run",
        h("kbd", { "aria-hidden": "true" }, "Ctrl ↵"),
      ),
      h(
        "button",
        {
          title: "What it would read, without running it",
          onclick: () => this.#start(this.#estimate),
        },
        "Estimate",
      ),
      h(
        "button",
        { title: "Download all rows", onclick: () => this.#start(this.#download) },
        icon("download"),
        "CSV",
      ),
      keepButtons("sql", () => ({ sql: this.#editor.text() }), this.#notices),
      this.#cancel,
      this.#status,
    ),
    this.#notices,
    this.#chart.element,
    this.#table,
  );

  #running = new AbortController();

  /** The query whose answer is on the screen. */
  #answered = "";

  /** The query that the address had last. */
  #addressed = "";

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   * @param {boolean} asked
   */
  async show(state, signal, asked) {
    signal.addEventListener("abort", () => this.#stop(""));
    // The completions come from the list of tables.
    await Promise.all([
      asked && knownTables().length > 0 ? null : loadTables(signal),
      this.#editor.load(),
    ]);
    const first = state.sql || this.#editor.text() || (await firstQuery(state.table, signal));
    signal.throwIfAborted();
    if (!state.sql) {
      this.#editor.setText(first);
    } else if (
      asked ||
      state.sql !== this.#addressed ||
      (state.sql !== this.#answered && state.sql === this.#editor.text())
    ) {
      // Otherwise the user is back from another tab, and may have typed more.
      this.#addressed = state.sql;
      this.#editor.setText(state.sql);
      await this.#start(this.#run);
    }
    this.#editor.focus();
  }

  /**
   * Does something with the query, in place of whatever is being done.
   * @param {(query: string, signal: AbortSignal) => Promise<string>} action gives what to say of it
   */
  async #start(action) {
    this.#running.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    fill(this.#notices);
    this.#editor.clearError();
    this.#cancel.hidden = false;
    this.#status.textContent = "Running…";
    try {
      this.#stop(await busy(this.element, signal, action.call(this, this.#editor.text(), signal)));
    } catch (error) {
      if (!signal.aborted) {
        this.#stop("");
        fill(this.#notices, problem(error));
        if (error instanceof ApiError && error.line && error.column) {
          this.#editor.markError(error.line, error.column);
        }
      }
    }
  }

  /** @param {string} status */
  #stop(status) {
    if (!this.#running.signal.aborted && !this.#cancel.hidden) {
      this.#running.abort();
      this.#cancel.hidden = true;
      this.element.ariaBusy = "false";
      this.#status.textContent = status;
    }
  }

  /**
   * @param {string} query
   * @param {AbortSignal} signal
   */
  async #run(query, signal) {
    this.#answered = "";
    this.#chart.element.hidden = true;
    fill(this.#table);
    const started = performance.now();
    const answer = await sql(query, signal, { limits: { max_rows_returned: MAX_ROWS } });
    const took = performance.now() - started;
    this.#answered = query;
    this.#markStale();
    const cut = answer.truncated
      ? [`These are the first ${count(answer.rows.length)} rows. The CSV has all.`]
      : [];
    fill(this.#notices, warnings([...answer.cost.warnings, ...cut]));
    fill(this.#table, resultTable(answer));
    this.#chart.show(answer);
    return `${plural(answer.rows.length, "row")} in ${duration(took)} · ${work(answer)}`;
  }

  /**
   * @param {string} query
   * @param {AbortSignal} signal
   */
  async #estimate(query, signal) {
    const { cost } = await sql(query, signal, { dry_run: true });
    fill(this.#notices, warnings(cost.warnings));
    const rows = plural(approximate(cost.estimated_rows_processed), "row");
    const size = bytes(approximate(cost.estimated_bytes_scanned));
    return `A ${cost.complexity_class} query: up to ${rows} and ${size} in ${files(cost)}`;
  }

  /**
   * @param {string} query
   * @param {AbortSignal} signal
   */
  async #download(query, signal) {
    // The file must not hold another answer than the screen does.
    if (query !== this.#answered) {
      this.#addressed = settle({ sql: query }).sql;
      await this.#run(query, signal);
    }
    return `Downloaded ${bytes(await downloadCsv(query, signal))}`;
  }

  /** Fades an answer that is not that of the text in the editor. */
  #markStale() {
    this.element.classList.toggle("stale", this.#answered !== this.#editor.text());
  }
}

/** @param {Answer} answer */
function work({ stats, cost }) {
  return stats.served_by === "metadata"
    ? "answered from metadata"
    : `scanned ${plural(stats.rows_scanned, "row")}, ${bytes(stats.bytes_scanned)}, ${files(cost)}`;
}

/** @param {Cost} cost */
function files(cost) {
  return `${count(cost.files_to_scan)} of ${plural(cost.files_considered, "file")}`;
}

/**
 * A query to start from, on the table that was being searched.
 * @param {string} table
 * @param {AbortSignal} signal
 */
async function firstQuery(table, signal) {
  const source = await findSource(table || (await chooseTable(signal)) || "events", signal);
  if (!source) {
    return "SHOW TABLES";
  }
  const time = sqlName(source.time);
  const tag = ["service", "source", ...source.tags].find((name) => source.tags.includes(name));
  return [
    `SELECT date_trunc('minute', ${time}) AS minute, ${tag ? `${sqlName(tag)}, ` : ""}count(*) AS n`,
    `FROM ${sqlName(source.name)}`,
    `WHERE ${time} >= now() - INTERVAL '1 hour'`,
    `GROUP BY ${tag ? "1, 2" : "1"}`,
    "ORDER BY 1",
  ].join("\n");
}
