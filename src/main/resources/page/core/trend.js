// A small chart of some counts over time, without axes.

import { h } from "./dom.js";

/**
 * @param {number[]} values
 * @param {string} label
 */
export function trend(values, label) {
  const most = Math.max(...values, Number.MIN_VALUE);
  return h(
    "span",
    { class: "trend", role: "img", "aria-label": label, title: label },
    values.map((value) => h("span", { "--share": Math.max(0, value / most) })),
  );
}
