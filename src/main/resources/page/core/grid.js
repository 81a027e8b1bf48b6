// A table with a row of headings.

import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function grid(headings, rows) {
  return h(
    "div",
    { class: "card" },
    h(
      "table",
      { class: "grid listing" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((heading) => h("th", {}, heading)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((cells) =>
          h(
            "tr",
            {},
            cells.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  );
}
