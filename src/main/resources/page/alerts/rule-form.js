// The fields of one rule.

import { labelled } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { textOf } from "../core/json.js";

/** @import { Rule } from "./rule.js" */

const KINDS = /** @type {const} */ ([
  ["search", "A search, whose rows are counted"],
  ["sql", "SQL, in which each row is an alert"],
  ["logql", "LogQL, in which each series is an alert"],
]);

/**
 * @param {Rule} rule
 * @param {string} id empty for a new rule
 */
export function ruleForm(rule, id) {
  /** @type {(value?: string, more?: Record<string, string | boolean>) => HTMLInputElement} */
  const input = (value = "", more = {}) =>
    h("input", { value, spellcheck: "false", autocomplete: "off", ...more });
  const name = input(id, {
    required: true,
    readonly: id !== "",
    pattern: "[A-Za-z0-9][A-Za-z0-9_.\\-]*",
  });
  /** @type {HTMLSelectElement} */
  const kind = h(
    "select",
    { onchange: () => showKind() },
    KINDS.map(([value, label]) =>
      h("option", { value, selected: rule[value] !== undefined }, label),
    ),
  );
  const query = h(
    "textarea",
    { rows: 4, spellcheck: "false" },
    rule.search ?? rule.sql ?? rule.logql,
  );
  const [index, window, by] = [rule.index, rule.window, rule.by?.join(", ")].map((value) =>
    input(value),
  );
  const threshold = input(rule.threshold === undefined ? "" : textOf(rule.threshold));
  const every = input(rule.every, { required: true });
  const delay = input(rule.for);
  const [labels, annotations] = [rule.labels, rule.annotations].map(pairs);
  const ofSearch = h(
    "div",
    { class: "form-row" },
    labelled("Index", index),
    labelled("In the last", window),
    labelled("For each", by, "Fields, such as service.name"),
  );
  const showKind = () => (ofSearch.hidden = kind.value !== "search");
  showKind();
  /** @param {HTMLInputElement} field */
  const given = (field) => field.value.trim() || undefined;
  return {
    name,
    fields: [
      h(
        "div",
        { class: "form-row" },
        labelled("Name", name, 'Letters, digits, "_", "." and "-"'),
        labelled("Kind", kind),
      ),
      labelled("Query", query),
      ofSearch,
      h(
        "div",
        { class: "form-row" },
        labelled("Threshold", threshold, "Such as > 10 or < 1"),
        labelled("Check every", every),
        labelled("Fire after", delay, "How long it must last"),
      ),
      h(
        "div",
        { class: "form-row" },
        labelled("Labels", labels.element, "One name=value to a line"),
        labelled(
          "Annotations",
          annotations.element,
          "These may have {{ $value }} and {{ $labels.name }}",
        ),
      ),
    ],
    /** @returns {Rule} */
    read: () => ({
      [kind.value]: query.value,
      ...(kind.value === "search" && {
        index: given(index),
        window: given(window),
        by: given(by)?.split(/\s*,\s*/),
      }),
      threshold: given(threshold),
      every: every.value.trim(),
      for: given(delay),
      labels: labels.read(),
      annotations: annotations.read(),
    }),
  };
}

/**
 * A line that begins with no name goes on with the value before it.
 * @param {Record<string, string>} [given]
 */
function pairs(given = {}) {
  const text = Object.entries(given)
    .map((pair) => pair.join("="))
    .join("\n");
  const element = h("textarea", { rows: 2, spellcheck: "false" }, text);
  const read = () =>
    element.value === text
      ? given
      : Object.fromEntries(
          element.value
            .trim()
            .split(/\n(?=\s*[\w.-]+\s*=)/)
            .filter(Boolean)
            .map((pair) => {
              const [name, ...value] = pair.split("=");
              return [name.trim(), value.join("=").trim()];
            }),
        );
  return { element, read };
}
