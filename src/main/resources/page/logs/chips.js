// Filters, each with a button that takes it away.

import { h, iconButton } from "../core/dom.js";
import { REGEX } from "../core/queries.js";
import { line } from "../core/text.js";
import { labelOf } from "./row.js";

/** @import { Filter } from "../core/state.js" */

/**
 * @param {Filter[]} filters
 * @param {(remaining: Filter[]) => void} onChange
 */
export function chips(filters, onChange) {
  return filters.map((filter) =>
    h(
      "span",
      { class: filter.not ? "chip not" : "chip" },
      h("span", { class: "chip-name" }, line(labelOf(filter.field)), filter.not ? " ≠" : " ="),
      h("span", { class: "chip-value" }, line(shown(filter) || '""')),
      iconButton("close", `Remove the filter on ${labelOf(filter.field)}`, () =>
        onChange(filters.filter((other) => other !== filter)),
      ),
    ),
  );
}

/**
 * A pattern's regular expression reads more easily as its template.
 * @param {Filter} filter
 */
function shown({ field, value }) {
  return field.startsWith(REGEX)
    ? value
        .replace(/^\S* \(\?s\)\^\(\?:|\)\$$/g, "")
        .replace(/\\S\+|\.[+*]|\\(.)/g, (_, plain) => plain ?? "<_>")
    : value;
}
