// All fields of one row, and the ways that lead on from it.

import { h, icon, iconButton } from "../core/dom.js";
import { current, go, href, searchIn } from "../core/state.js";
import { block, line } from "../core/text.js";
import { anywhere, fieldOf, labelOf } from "./row.js";

/** @import { Source } from "../core/tables.js" */
/** @import { Layout } from "./row-list.js" */
/** @import { Field, Row } from "./row.js" */

export const TRACE_NAMES = [
  "trace_id",
  "trace.id",
  "traceId",
  "traceID",
  "traceid",
  "TraceId",
  "TraceID",
  "trace-id",
];

/** What tells the writer of a line from others. */
const ORIGIN_FIELDS = [
  "host",
  "source",
  "service",
  ...anywhere(
    "pod",
    "container",
    "container_id",
    "container.id",
    "k8s_pod_name",
    "k8s.pod.name",
    "kubernetes.pod_name",
    "kubernetes.pod.name",
  ),
];

/** A document may have any number of keys. */
const MAX_FIELDS = 1000;

/**
 * @param {Pick<Layout, "source" | "marks">} layout
 * @param {Row} row
 */
export function rowDetails({ source, marks }, row) {
  const origin = row.fields.filter((field) => ORIGIN_FIELDS.includes(field.id) && field.comparable);
  const trace = fieldOf(row, ...anywhere(...TRACE_NAMES));
  /** @type {(view: "around" | "trace", same: Field[]) => string} */
  const link = (view, same) =>
    href({
      ...searchIn(source.name),
      view,
      at: row.at,
      row: row.key,
      same: same.map(({ id, text }) => ({ field: id, value: text })),
    });
  return h(
    "div",
    { class: "row-details" },
    h(
      "div",
      { class: "actions" },
      h("a", { class: "button", href: link("around", origin) }, icon("lines"), "Lines around it"),
      trace?.text &&
        trace.comparable &&
        current().view !== "trace" &&
        h("a", { class: "button", href: link("trace", [trace]) }, icon("trace"), "Trace"),
    ),
    h(
      "dl",
      {},
      row.fields
        .slice(0, MAX_FIELDS)
        .map((field) =>
          h(
            "div",
            { class: "field", "data-field": field.id },
            h("dt", { title: field.id }, line(labelOf(field.id))),
            h("dd", { class: "tools" }, tools(source, field)),
            h("dd", { class: "value" }, block(field.text, marks?.(field.id))),
          ),
        ),
    ),
    row.fields.length > MAX_FIELDS &&
      h("p", { class: "notice" }, `Only the first ${MAX_FIELDS} fields are shown. SQL gives all.`),
  );
}

/**
 * @param {Source} source
 * @param {Field} field
 */
function tools(source, { id, text, comparable }) {
  const label = labelOf(id);
  const switchColumn = () => {
    const { columns = [], ...search } = searchIn(source.name);
    const others = columns.filter((column) => column !== id);
    go({ ...search, columns: columns.includes(id) ? others : [...others, id] });
  };
  return [
    iconButton("column", `Show or hide ${label} as a column`, switchColumn),
    // Browsers offer the clipboard only under TLS and on localhost.
    isSecureContext &&
      iconButton("copy", `Copy ${label}`, () => navigator.clipboard.writeText(text)),
    ...(comparable ? filterButtons(source, id, text) : []),
  ];
}

/**
 * @param {Source} source
 * @param {string} field
 * @param {string} value
 */
export function filterButtons(source, field, value) {
  /** @param {boolean} not */
  const add = (not) => () => go(searchIn(source.name, { field, value, not }));
  const buttons = [
    iconButton("plus", `Only rows with this ${labelOf(field)}`, add(false)),
    iconButton("minus", `No rows with this ${labelOf(field)}`, add(true)),
  ];
  buttons.forEach((button) => button.classList.add("filter"));
  return buttons;
}
