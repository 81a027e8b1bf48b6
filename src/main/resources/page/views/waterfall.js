// Spans as bars on one time scale, each under its parent.

import { h } from "../core/dom.js";
import { duration } from "../core/format.js";
import { arrowKeys } from "../core/keys.js";
import { NANOS } from "../core/queries.js";
import { line } from "../core/text.js";
import { levelOf, severityOf } from "../logs/level.js";
import { rowDetails } from "../logs/row-details.js";
import { openable } from "../logs/row-list.js";
import { fieldOf } from "../logs/row.js";

/** @import { Source } from "../core/tables.js" */
/** @import { Row } from "../logs/row.js" */

const SERVICE_COLORS = 6;
const MAX_INDENT = 12;

/**
 * @param {Source} source
 * @param {Row[]} spans oldest first, and at least one
 */
export function waterfall(source, spans) {
  /** @param {Row} span */
  const start = (span) => Number(nanos(span) - nanos(spans[0])) / 1e6;
  /** @param {Row} span */
  const length = (span) => Math.max(0, Number(text(span, "duration_nanos")) / 1e6);
  const total = Math.max(...spans.map((span) => start(span) + length(span))) || 1;
  const services = [...new Set(spans.map((span) => text(span, "service")))];
  return h(
    "div",
    {
      class: "waterfall",
      onkeydown: arrowKeys("summary"),
    },
    h(
      "div",
      { class: "span-line scale", "aria-hidden": "true" },
      h("span"),
      h("span"),
      h(
        "span",
        {},
        [0, 0.25, 0.5, 0.75, 1].map((share) =>
          h("span", {}, share ? duration(share * total) : "0"),
        ),
      ),
    ),
    inCallOrder(spans).map(({ span, depth }) => {
      const severity = severityOf(levelOf(span));
      const summary = h(
        "summary",
        {
          class: "span-line",
          "--depth": Math.min(depth, MAX_INDENT),
          "--color": `var(--series-${services.indexOf(text(span, "service")) % SERVICE_COLORS})`,
        },
        h(
          "span",
          { class: "span-name" },
          h("span", { class: "service" }, line(text(span, "service"))),
          h("span", { class: "label" }, line(text(span, "name"))),
          severity === "error" && h("span", { class: "badge error" }, "error"),
        ),
        h("span", { class: "amount" }, duration(length(span))),
        h(
          "span",
          { class: "track" },
          h("span", { "--start": start(span) / total, "--length": length(span) / total }),
        ),
      );
      return openable(`span ${severity}`, summary, () => rowDetails({ source }, span));
    }),
  );
}

/**
 * Each span once, even if its parent is missing or the parents form a circle.
 * @param {Row[]} spans
 */
function inCallOrder(spans) {
  const ids = new Set(spans.map((span) => text(span, "span_id")));
  const children = Map.groupBy(spans, (span) => text(span, "parent_span_id"));
  /** @type {Map<Row, number>} */
  const depths = new Map();
  /** @type {(span: Row, depth: number) => void} */
  const visit = (span, depth) => {
    if (!depths.has(span)) {
      depths.set(span, depth);
      children.get(text(span, "span_id"))?.forEach((child) => visit(child, depth + 1));
    }
  };
  const roots = spans.filter((span) => !ids.has(text(span, "parent_span_id")));
  [...roots, ...spans].forEach((span) => visit(span, 0));
  return [...depths].map(([span, depth]) => ({ span, depth }));
}

/**
 * @param {Row} span
 * @param {string} column
 */
function text(span, column) {
  return fieldOf(span, column)?.text ?? "";
}

/** @param {Row} span */
function nanos(span) {
  const digits = text(span, NANOS);
  return /^-?\d+$/.test(digits) ? BigInt(digits) : 0n;
}
