// The rows of an answer.

import { h } from "../core/dom.js";
import { isNumber, textOf } from "../core/json.js";
import { block, line } from "../core/text.js";

/** @import { Answer } from "../core/api.js" */

/** A longer value is cut, and opens. */
const SHORT = 100;

/** @param {Answer} answer */
export function resultTable({ columns, rows }) {
  const classes = columns.map((column) =>
    rows.some((row) => isNumber(row[column])) ? "number" : undefined,
  );
  return h(
    "table",
    { class: "grid answer" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        columns.map((column, i) => h("th", { class: classes[i] }, line(column))),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map((row) =>
        h(
          "tr",
          {},
          columns.map((column, i) => h("td", { class: classes[i] }, cell(row[column]))),
        ),
      ),
    ),
  );
}

/** @param {unknown} value */
function cell(value) {
  if (value === null) {
    return h("span", { class: "null" }, "null");
  }
  const text = textOf(value);
  if (text.length <= SHORT) {
    return line(text);
  }
  const whole = h("details", {}, h("summary", {}, line(`${text.slice(0, SHORT)}…`)));
  whole.addEventListener("toggle", () => whole.append(block(text)), { once: true });
  return whole;
}
