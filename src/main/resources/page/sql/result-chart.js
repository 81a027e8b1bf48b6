// Draws an answer that has the shape for it: numbers over time, or a number for each label.

import { Chart, color } from "../core/chart.js";
import { fill, h } from "../core/dom.js";
import { count, measure } from "../core/format.js";
import { approximate, isNumber, textOf } from "../core/json.js";
import { line } from "../core/text.js";
import uPlot from "../lib/uPlot.esm.js";

/** @import { Answer } from "../core/api.js" */

/** @typedef {{name: string, points: Map<number, number>}} Series */

const TIME = /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/;
const MAX_SERIES = 6;
const MAX_BARS = 12;
const FEW_POINTS = 20;
const SHORTEST_STEP_MILLIS = 1000;

export class ResultChart {
  #chart = new Chart();
  element = h("figure", { class: "result-chart", hidden: true });

  /** @param {Answer} answer */
  show({ columns, rows }) {
    /** @param {(value: unknown) => boolean} test */
    const those = (test) =>
      columns.filter(
        (column) =>
          rows.some((row) => row[column] !== null) &&
          rows.every((row) => row[column] === null || test(row[column])),
      );
    const numbers = those(isNumber);
    const [time] = those(
      (value) => typeof value === "string" && TIME.test(value) && !Number.isNaN(Date.parse(value)),
    );
    const labels = columns.filter((column) => column !== time && !numbers.includes(column));
    this.element.hidden = rows.length < 2 || numbers.length === 0 || labels.length > 1;
    if (this.element.hidden) {
      return;
    }
    if (time) {
      // Where times repeat, a number such as a status tells the series apart.
      const repeats = (/** @type {string[]} */ ...keys) =>
        new Set(rows.map((row) => JSON.stringify(keys.map((key) => row[key])))).size < rows.length;
      const label =
        labels[0] ??
        (repeats(time) ? numbers.slice(0, -1).find((column) => !repeats(time, column)) : undefined);
      this.element.hidden = label ? repeats(time, label) : repeats(time);
      if (!this.element.hidden) {
        this.#lines(
          seriesOf(
            rows,
            time,
            label,
            numbers.filter((column) => column !== label),
          ),
        );
      }
    } else if (columns.length > 1) {
      const label = labels[0] ?? columns[0];
      this.#bars(rows, label, numbers.filter((column) => column !== label)[0]);
    } else {
      this.element.hidden = true;
    }
  }

  /** @param {Series[]} all */
  #lines(all) {
    const series = all.slice(0, MAX_SERIES);
    const times = withGaps(
      [...new Set(series.flatMap(({ points }) => [...points.keys()]))].sort((a, b) => a - b),
    );
    const lines = series.map(({ points }) => times.map((time) => points.get(time) ?? null));
    const when = h("span", { class: "quiet" });
    const values = series.map(() => h("strong"));
    fill(
      this.element,
      h(
        "figcaption",
        {},
        series.map(({ name }, i) =>
          h(
            "span",
            { class: "key", "--color": `var(--series-${i})` },
            h("span", { class: "label" }, line(name)),
            values[i],
          ),
        ),
        all.length > MAX_SERIES &&
          h(
            "span",
            { class: "quiet" },
            `${count(all.length - MAX_SERIES)} smaller ones are not drawn`,
          ),
        when,
      ),
      this.#chart.element,
    );
    /** @param {number | undefined} time */
    const describe = (time) => {
      when.textContent =
        time === undefined
          ? ""
          : `${new Date(time).toISOString().replace("T", " ").slice(0, -1)} UTC`;
      series.forEach(({ points }, i) => {
        const value = time === undefined ? undefined : points.get(time);
        values[i].textContent = value === undefined ? "" : measure(value);
      });
    };
    this.#chart.draw(
      {
        series: [
          {},
          ...series.map((_, i) => ({
            stroke: color(`--series-${i}`),
            width: 1.5,
            points: {
              show: series[i].points.size < FEW_POINTS || hasLonePoint(lines[i]),
              fill: color(`--series-${i}`),
            },
          })),
        ],
        // As the answer's table is. In another zone a day would begin on the day before.
        tzDate: (time) => uPlot.tzDate(new Date(time), "Etc/UTC"),
        scales: { y: { range: (_plot, min, max) => [Math.min(0, min), Math.max(0, max) || 1] } },
        cursor: { y: false },
        hooks: { setCursor: [(plot) => describe(times[plot.cursor.idx ?? -1])] },
      },
      [times, ...lines],
    );
  }

  /**
   * @param {Answer["rows"]} rows
   * @param {string} label
   * @param {string} number
   */
  #bars(rows, label, number) {
    const shown = rows.slice(0, MAX_BARS);
    const sizes = shown.map((row) => approximate(row[number] ?? 0));
    const least = Math.min(0, ...sizes);
    const width = Math.max(0, ...sizes) - least || 1;
    fill(
      this.element,
      h(
        "figcaption",
        { class: "quiet" },
        line(
          `${number} by ${label}${rows.length > MAX_BARS ? `, the first ${MAX_BARS} rows` : ""}`,
        ),
      ),
      h(
        "div",
        { class: "bars" },
        shown.flatMap((row, i) => [
          h("span", { class: "label" }, line(textOf(row[label]))),
          h(
            "span",
            {
              class: sizes[i] < 0 ? "bar negative" : "bar",
              "--share": Math.abs(sizes[i]) / width,
              "--start": (Math.min(0, sizes[i]) - least) / width,
            },
            textOf(row[number]),
          ),
        ]),
      ),
    );
  }
}

/**
 * Adds a time without a value wherever times on a grid skip a step, so that no line crosses it.
 * @param {number[]} times in order
 */
function withGaps(times) {
  const gaps = times.slice(1).map((time, i) => time - times[i]);
  const step = Math.min(...gaps);
  const isGrid = step >= SHORTEST_STEP_MILLIS && gaps.every((gap) => gap % step === 0);
  return times.flatMap((time, i) => (isGrid && gaps[i] > step ? [time, time + step] : [time]));
}

/** @param {(number | null)[]} values */
function hasLonePoint(values) {
  return values.some(
    (value, i) => value !== null && (values[i - 1] ?? values[i + 1] ?? null) === null,
  );
}

/**
 * One series for each value of the label, or else for each column of numbers; the largest first.
 * @param {Answer["rows"]} rows
 * @param {string} time
 * @param {string | undefined} label
 * @param {string[]} numbers
 * @returns {Series[]}
 */
function seriesOf(rows, time, label, numbers) {
  /** @type {(name: string, rows: Answer["rows"], number: string) => Series} */
  const series = (name, rows, number) => ({
    name,
    points: new Map(
      rows
        .filter((row) => row[time] !== null && row[number] !== null)
        .map((row) => [Date.parse(String(row[time])), approximate(row[number])]),
    ),
  });
  /** @param {Series} one */
  const size = ({ points }) =>
    [...points.values()].reduce((sum, value) => sum + Math.abs(value), 0);
  const all = label
    ? [...Map.groupBy(rows, (row) => textOf(row[label]))].map(([name, alike]) =>
        series(name, alike, numbers[0]),
      )
    : numbers.map((number) => series(number, rows, number));
  return all.sort((a, b) => size(b) - size(a));
}
