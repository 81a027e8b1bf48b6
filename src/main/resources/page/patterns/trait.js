// A pattern of lines or a field's value, and the ways to filter by it.

import { h, iconButton } from "../core/dom.js";
import { REGEX } from "../core/queries.js";
import { go, href, searchIn } from "../core/state.js";
import { line } from "../core/text.js";
import { labelOf } from "../logs/row.js";

/** @import { Search } from "../search/search.js" */

/** @typedef {{pattern?: string, regex?: string, level?: string, field?: string, value?: string}} Trait */

const HOLE = "<_>";

/**
 * A link to the rows that have it.
 * @param {Search} search
 * @param {string[]} columns those that hold the lines
 * @param {Trait} trait
 */
export function traitLink(search, columns, trait) {
  const { pattern, field = "", value = "" } = trait;
  const text =
    pattern === undefined
      ? [h("span", { class: "quiet" }, line(`${labelOf(field)} = `)), ...line(value || '""')]
      : (pattern || '""')
          .split(HOLE)
          .flatMap((part, position) => [
            position > 0 && h("span", { class: "hole" }, HOLE),
            ...line(part),
          ]);
  return h("a", { href: href({ ...filteredBy(search, columns, trait, false), tab: "" }) }, text);
}

/**
 * @param {Search} search
 * @param {string[]} columns
 * @param {Trait} trait
 */
export function traitButtons(search, columns, trait) {
  return h(
    "span",
    { class: "tools" },
    iconButton("plus", "Only these rows", () =>
      go({ ...filteredBy(search, columns, trait, false), tab: "" }),
    ),
    iconButton("minus", "Without these rows", () => go(filteredBy(search, columns, trait, true))),
  );
}

/**
 * @param {Search} search
 * @param {string[]} columns
 * @param {Trait} trait
 * @param {boolean} not
 */
function filteredBy(
  { source },
  columns,
  { regex = "", field = REGEX + columns.join(","), level = "", value = `${level} ${regex}` },
  not,
) {
  return searchIn(source.name, { field, value, not });
}
