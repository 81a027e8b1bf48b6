// How many rows match at each time. Dragging over it, or a click on a bar, zooms in.

import { sql } from "../core/api.js";
import { Chart, color } from "../core/chart.js";
import { fill, h } from "../core/dom.js";
import { duration, plural } from "../core/format.js";
import * as queries from "../core/queries.js";
import { go, searchIn } from "../core/state.js";
import { floor, rangeOf, spanLabel } from "../core/time.js";
import uPlot from "../lib/uPlot.esm.js";
import { ERRORS, WARNINGS, severityOf } from "../logs/level.js";

/** @import { Buckets } from "../core/time.js" */
/** @import { Search } from "./search.js" */

/** @typedef {Record<string, unknown>[]} Counts rows of `bucket` and `n`, and for levels `value` */

/** With a search, the levels take a scan, which the plain counts seldom do. */
const MAX_ROWS_FOR_LEVELS = 2_000_000;

const SEVERE = /** @type {const} */ (["error", "warning"]);
const WHOLE_STEPS = Array.from({ length: 13 }, (_, power) =>
  [1, 2, 5].map((n) => n * 10 ** power),
).flat();

export class Histogram {
  #chart = new Chart();
  #totals = h("div", { class: "totals", role: "status" });
  #hint = h("span", { class: "hint quiet" });
  element = h(
    "section",
    { class: "histogram", "aria-label": "Histogram" },
    h("div", { class: "caption" }, this.#totals, this.#hint),
    this.#chart.element,
  );

  /** @type {Buckets} */
  #buckets = { from: 0, to: 1, step: 1 };

  /** @type {Counts} */
  #counts = [];

  /** @type {{field: string, counts: Counts}} */
  #levels = { field: "", counts: [] };

  /** While it stays the same, the levels stay until new ones come. */
  #subject = "";

  /**
   * @param {Search} search
   * @param {AbortSignal} signal
   */
  async load(search, signal) {
    const { source, conditions, buckets } = search;
    this.#counts = (await sql(queries.histogram(source, conditions, buckets.step), signal)).rows;
    this.#buckets = buckets;
    if (search.subject !== this.#subject) {
      this.#subject = search.subject;
      this.#levels = { field: "", counts: [] };
    }
    this.#draw(source.name);
  }

  /**
   * Colours the share of errors and warnings in each bar.
   * @param {Search} search
   * @param {string} field
   * @param {AbortSignal} signal
   */
  async loadLevels({ source, conditions, buckets }, field, signal) {
    this.#levels = { field: "", counts: [] };
    if (total(this.#counts) <= MAX_ROWS_FOR_LEVELS) {
      const words = [...ERRORS, ...WARNINGS].map(queries.literal).join(", ");
      const severe = `${queries.expression(field)} IN (${words})`;
      const query = queries.histogram(source, [...conditions, severe], buckets.step, field);
      this.#levels = { field, counts: (await sql(query, signal)).rows };
    }
    this.#draw(source.name);
  }

  /** @param {string} table */
  #draw(table) {
    const { field, counts } = this.#levels;
    const [errors, warnings] = SEVERE.map((severity) =>
      counts.filter((row) => severityOf(String(row.value)) === severity),
    );
    fill(
      this.#totals,
      h("strong", {}, plural(total(this.#counts), "row")),
      [errors, warnings].map((rows, position) => {
        const filters = [...new Set(rows.map((row) => String(row.value)))].map((value) => ({
          field,
          value,
        }));
        const severity = SEVERE[position];
        return (
          rows.length > 0 &&
          h(
            "button",
            {
              class: `plain key ${severity}`,
              title: `Only ${severity}s`,
              onclick: () => go(searchIn(table, ...filters)),
            },
            plural(total(rows), severity),
          )
        );
      }),
    );
    const { from, to, step } = this.#buckets;
    const first = floor(from, step);
    const starts = Array.from(
      { length: Math.ceil((to - first) / step) },
      (_, i) => first + i * step,
    );
    // Each series is drawn over the one before, which stacks them.
    const series = [this.#counts, counts, errors].map((rows) => {
      const sums = starts.map(() => 0);
      rows.forEach(
        (row) => (sums[(Date.parse(String(row.bucket)) - first) / step] += Number(row.n)),
      );
      return starts.map((_, i) => sums[i] || null);
    });
    /** @type {uPlot.AlignedData} */
    const data = [starts.map((start) => start + step / 2), ...series];
    if (this.#chart.plot) {
      this.#chart.plot.setData(data);
    } else {
      this.#create(data);
    }
    this.#describe(null);
  }

  /** @param {uPlot.AlignedData} data */
  #create(data) {
    const paths = uPlot.paths.bars?.({ size: [0.84, Infinity] });
    this.#chart.draw(
      {
        series: [
          {},
          ...["--bar", "--warning-bar", "--error-bar"].map((name) => ({
            paths,
            width: 0,
            fill: color(name),
            points: { show: false },
          })),
        ],
        scales: {
          x: {
            range: ({ data: [middles] }) => [
              middles[0] - this.#buckets.step / 2,
              middles[middles.length - 1] + this.#buckets.step / 2,
            ],
          },
          y: { range: (_plot, _min, max) => [0, Math.max(1, max)] },
        },
        cursor: { y: false, points: { show: false }, drag: { setScale: false, dist: 4 } },
        hooks: {
          setCursor: [(plot) => this.#describe(plot.cursor.idx ?? null)],
          setSelect: [(plot) => this.#zoom(plot.select.left, plot.select.width)],
          ready: [
            (plot) => plot.over.addEventListener("click", (event) => this.#zoom(event.offsetX, 0)),
          ],
        },
      },
      data,
      { incrs: WHOLE_STEPS },
    );
  }

  /**
   * Zooms to the bars that a stretch of the plot touches.
   * @param {number} left
   * @param {number} width
   */
  #zoom(left, width) {
    const plot = /** @type {uPlot} */ (this.#chart.plot);
    const { step } = this.#buckets;
    const [first, last] = [left, left + width].map(
      (x) => plot.data[0][plot.posToIdx(x)] - step / 2,
    );
    plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    go({ range: rangeOf({ from: first, to: last + step }), live: false, spike: true });
  }

  /** @param {number | null} bar the one under the pointer */
  #describe(bar) {
    const { step } = this.#buckets;
    const data = this.#chart.plot?.data;
    if (bar === null || !data) {
      this.#hint.textContent = `${duration(step)} a bar · drag to zoom`;
      return;
    }
    const from = data[0][bar] - step / 2;
    const errors = data[3][bar] ? `, ${plural(data[3][bar], "error")}` : "";
    this.#hint.textContent = `${spanLabel({ from, to: from + step })} · ${plural(data[1][bar] ?? 0, "row")}${errors}`;
  }
}

/** @param {Counts} counts */
function total(counts) {
  return counts.reduce((sum, row) => sum + Number(row.n), 0);
}
