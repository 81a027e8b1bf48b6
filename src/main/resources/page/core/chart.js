// A uPlot over time that fills its element and follows the theme.

import uPlot from "../lib/uPlot.esm.js";
import { h } from "./dom.js";
import { compact } from "./format.js";
import { inUtc } from "./time.js";

/** For each tick distance from a year down: the label, then those where a larger unit changes. */
const TIME_LABELS = [
  [365 * 86_400_000, "{YYYY}", null, null, null, null, null, null, 1],
  [28 * 86_400_000, "{MMM} {YYYY}", null, null, null, null, null, null, 1],
  [86_400_000, "{MMM} {D}", null, null, null, null, null, null, 1],
  [3_600_000, "{HH}:{mm}", null, null, "{MMM} {D}", null, null, null, 0],
  [60_000, "{HH}:{mm}", null, null, null, null, null, null, 1],
  [1000, "{HH}:{mm}:{ss}", null, null, null, null, null, null, 1],
  [1, "{mm}:{ss}.{fff}", null, null, null, null, null, null, 1],
];

/**
 * A canvas cannot read a variable of the style sheet, so an element resolves it at each drawing.
 * @param {string} name
 * @returns {(plot: uPlot) => string}
 */
export function color(name) {
  return ({ root }) => {
    root.style.outlineColor = `var(${name})`;
    return getComputedStyle(root).outlineColor;
  };
}

export class Chart {
  element = h("div", { class: "chart" });

  /** @type {uPlot | undefined} */
  plot;

  constructor() {
    new ResizeObserver(() => {
      if (this.element.clientWidth > 0) {
        this.plot?.setSize(this.#size());
      }
    }).observe(this.element);
    addEventListener("themechange", () => this.plot?.redraw(true, true));
  }

  /**
   * @param {Partial<uPlot.Options> & {series: uPlot.Series[]}} options
   * @param {uPlot.AlignedData} data with times in milliseconds
   * @param {uPlot.Axis} [valueAxis]
   */
  draw(options, data, valueAxis) {
    this.plot?.destroy();
    const font = `11px ${getComputedStyle(this.element).fontFamily}`;
    const axis = { font, stroke: color("--quiet"), ticks: { show: false }, gap: 6 };
    this.plot = new uPlot(
      {
        ...this.#size(),
        ms: 1,
        padding: [8, 20, 0, 0],
        legend: { show: false },
        tzDate: (time) => (inUtc ? uPlot.tzDate(new Date(time), "Etc/UTC") : new Date(time)),
        axes: [
          { ...axis, size: 24, space: 84, values: TIME_LABELS, grid: { show: false } },
          {
            ...axis,
            size: 46,
            space: 26,
            values: (_plot, ticks) => ticks.map(compact),
            grid: { stroke: color("--line"), width: 1 },
            ...valueAxis,
          },
        ],
        ...options,
      },
      data,
      this.element,
    );
  }

  #size() {
    return { width: this.element.clientWidth, height: this.element.clientHeight };
  }
}
