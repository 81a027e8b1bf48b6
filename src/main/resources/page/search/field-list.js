// The fields of the matching rows, each with its most frequent values.

import { sql } from "../core/api.js";
import { busy, fill, h, icon, problem } from "../core/dom.js";
import { count, percent } from "../core/format.js";
import { textOf } from "../core/json.js";
import * as queries from "../core/queries.js";
import { line } from "../core/text.js";
import { filterButtons } from "../logs/row-details.js";
import { labelOf } from "../logs/row.js";

/** @import { Row } from "../logs/row.js" */
/** @import { Search } from "./search-view.js" */

/**
 * The newest of the matching rows.
 * @typedef {object} Sample
 * @property {Row[]} rows
 * @property {boolean} complete whether there are no others
 * @property {string} [level] the field that holds their level
 */

const TOP_VALUES = 6;
const MAX_FIELDS = 200;
const OPEN_AT_FIRST = 3;
const MANY_VALUES = 50;

export class FieldList {
  #input = h("input", {
    type: "search",
    placeholder: "Find a field",
    "aria-label": "Find a field",
    oninput: () => this.#render(),
  });
  #list = h("div", { class: "facets" });

  /** On a narrow screen the list is folded away behind this. */
  #switch = h(
    "button",
    {
      class: "plain fields-switch",
      "aria-expanded": "false",
      onclick: ({ currentTarget: button }) =>
        (button.ariaExpanded = String(button.ariaExpanded !== "true")),
    },
    "Fields",
    icon("down"),
  );
  element = h(
    "aside",
    { class: "fields", "aria-label": "Fields" },
    this.#switch,
    this.#input,
    this.#list,
  );

  #render = () => {};
  #table = "";

  /**
   * The fields that best tell a table's rows apart. They lead the list, and are open at first.
   * @type {string[]}
   */
  #first = [];

  /** @type {Set<string>} */
  #open = new Set();

  /**
   * The values that each open field had, which stay until the new ones come.
   * @type {Map<string, HTMLElement>}
   */
  #bodies = new Map();

  /**
   * @param {Search} search
   * @param {Sample} sample
   * @param {AbortSignal} signal
   */
  show(search, sample, signal) {
    const { source } = search;
    const tallies = tally(sample.rows, [source.time, queries.NANOS]);
    if (this.#table !== source.name && tallies.size > 0) {
      this.#table = source.name;
      this.#bodies.clear();
      this.#first = [...tallies]
        .filter(([id]) => id === sample.level || source.tags.includes(id))
        .filter(([id, { size }]) => id === sample.level || (size > 1 && size <= MANY_VALUES))
        .sort(([, a], [, b]) => a.size - b.size)
        .slice(0, OPEN_AT_FIRST)
        .map(([id]) => id);
      this.#open = new Set(this.#first);
    }
    const byName = [...tallies.keys()].sort((a, b) => labelOf(a).localeCompare(labelOf(b)));
    const ids = [...new Set([...this.#first, ...byName])].filter((id) => tallies.has(id));
    /** @type {Map<string, HTMLElement>} */
    const facets = new Map();
    this.#render = () => {
      const typed = this.#input.value.trim().toLowerCase();
      const found = ids.filter((id) => labelOf(id).toLowerCase().includes(typed));
      fill(
        this.#list,
        found.slice(0, MAX_FIELDS).map((id) => {
          const facet =
            facets.get(id) ?? this.#facet(search, sample, id, tallies.get(id) ?? new Map(), signal);
          facets.set(id, facet);
          return facet;
        }),
        found.length > MAX_FIELDS &&
          h("p", { class: "note" }, `And ${count(found.length - MAX_FIELDS)} more.`),
      );
    };
    this.#render();
  }

  /**
   * @param {Search} search
   * @param {Sample} sample
   * @param {string} id
   * @param {Map<string, number>} counts in the sample, by value
   * @param {AbortSignal} signal
   */
  #facet(search, sample, id, counts, signal) {
    const body = this.#bodies.get(id) ?? h("div", { class: "values" });
    const ontoggle = async () => {
      if (!facet.open) {
        this.#open.delete(id);
        this.#bodies.delete(id);
        return;
      }
      this.#open.add(id);
      this.#bodies.set(id, body);
      try {
        fill(body, await busy(body, signal, topValues(search, sample, id, counts, signal)));
      } catch (error) {
        if (!signal.aborted) {
          fill(body, problem(error));
        }
      }
    };
    const facet = h(
      "details",
      { class: "facet", "data-field": id, open: this.#open.has(id), ontoggle },
      h("summary", { title: id }, icon("down"), h("span", { class: "label" }, line(labelOf(id)))),
      body,
    );
    return facet;
  }
}

/**
 * A tag column is counted in all matching rows, and any other field in the sample.
 * @param {Search} search
 * @param {Sample} sample
 * @param {string} id
 * @param {Map<string, number>} counts
 * @param {AbortSignal} signal
 */
async function topValues({ source, conditions }, sample, id, counts, signal) {
  const exact = sample.complete || source.tags.includes(id);
  let top = [...counts].sort((a, b) => b[1] - a[1]);
  if (exact && !sample.complete) {
    const answer = await sql(queries.topValues(source, conditions, id, TOP_VALUES + 1), signal);
    top = answer.rows
      .filter((row) => row.value !== null)
      .map((row) => [textOf(row.value), Number(row.n)]);
  }
  return [
    ...top
      .slice(0, TOP_VALUES)
      .map(([value, n]) =>
        h(
          "div",
          { class: "top-value", "--share": n / top[0][1] },
          h("span", { class: "label", title: value.slice(0, 500) }, line(value || '""')),
          h("span", { class: "amount" }, exact ? count(n) : percent(n / sample.rows.length)),
          h("span", { class: "tools" }, filterButtons(source, id, value)),
        ),
      ),
    h(
      "p",
      { class: "note" },
      exact ? "Of all matching rows" : `Of the newest ${count(sample.rows.length)} rows`,
    ),
  ];
}

/**
 * How often each field has each value.
 * @param {Row[]} rows
 * @param {string[]} ignored
 */
function tally(rows, ignored) {
  /** @type {Map<string, Map<string, number>>} */
  const tallies = new Map();
  for (const { id, text, comparable } of rows.flatMap((row) => row.fields)) {
    if (comparable && !ignored.includes(id)) {
      const counts = tallies.get(id) ?? new Map();
      tallies.set(id, counts.set(text, (counts.get(text) ?? 0) + 1));
    }
  }
  return tallies;
}
