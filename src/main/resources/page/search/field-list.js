// The fields of the rows in the range, each with its most frequent values among those that match.

import { get } from "../core/api.js";
import { fill, h, icon, problem } from "../core/dom.js";
import { count } from "../core/format.js";
import * as queries from "../core/queries.js";
import { line } from "../core/text.js";
import { labelOf } from "../logs/row.js";
import { FieldValues } from "./field-values.js";
import { parametersOf } from "./search.js";

/** @import { Row } from "../logs/row.js" */
/** @import { Search } from "./search.js" */

/**
 * The newest of the matching rows.
 * @typedef {object} Sample
 * @property {Row[]} rows
 * @property {string} [level] the field that holds their level
 */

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

  /** These stay until those of the next search come. */
  #ofRange = { table: "", ids: /** @type {string[]} */ ([]) };

  /**
   * The fields that best tell a table's rows apart. They lead the list, and are open at first.
   * @type {string[]}
   */
  #first = [];

  /** @type {Set<string>} */
  #open = new Set();

  /**
   * Those of each open field.
   * @type {Map<string, FieldValues>}
   */
  #bodies = new Map();

  /**
   * @param {Search} search
   * @param {Sample} sample
   * @param {AbortSignal} signal
   */
  async show(search, sample, signal) {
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
    /** @type {string[]} */
    let ids = [];
    /** @param {string[]} others */
    const list = (others) => {
      const all = new Set([...tallies.keys(), ...others]);
      const byName = [...all].sort((a, b) => labelOf(a).localeCompare(labelOf(b)));
      ids = [...new Set([...this.#first, ...byName])].filter((id) => all.has(id));
      this.#render();
    };
    /** @type {Map<string, HTMLElement>} */
    const facets = new Map();
    this.#render = () => {
      const typed = this.#input.value.trim().toLowerCase();
      const found = ids.filter((id) => labelOf(id).toLowerCase().includes(typed));
      fill(
        this.#list,
        found.slice(0, MAX_FIELDS).map((id) => {
          const facet = facets.get(id) ?? this.#facet(search, id, signal);
          facets.set(id, facet);
          return facet;
        }),
        found.length > MAX_FIELDS &&
          h("p", { class: "note" }, `And ${count(found.length - MAX_FIELDS)} more.`),
      );
    };
    list(this.#ofRange.table === source.name ? this.#ofRange.ids : []);
    try {
      this.#ofRange = { table: source.name, ids: await fieldsOfRange(search, signal) };
      if (!signal.aborted) {
        list(this.#ofRange.ids);
      }
    } catch (error) {
      if (!signal.aborted) {
        this.#list.append(
          problem(
            `Only the fields of the newest rows are listed. ${/** @type {Error} */ (error).message}`,
          ),
        );
      }
    }
  }

  /**
   * @param {Search} search
   * @param {string} id
   * @param {AbortSignal} signal
   */
  #facet(search, id, signal) {
    const body = this.#bodies.get(id) ?? new FieldValues(id);
    const ontoggle = () => {
      if (!facet.open) {
        this.#open.delete(id);
        this.#bodies.delete(id);
        return;
      }
      this.#open.add(id);
      this.#bodies.set(id, body);
      body.show(search, signal);
    };
    const facet = h(
      "details",
      { class: "facet", "data-field": id, open: this.#open.has(id), ontoggle },
      h("summary", { title: id }, icon("down"), h("span", { class: "label" }, line(labelOf(id)))),
      body.element,
    );
    return facet;
  }
}

/**
 * Those that a filter can name: not the arrays, nor what lies within one or in a column of JSON.
 * @param {Search} search
 * @param {AbortSignal} signal
 */
async function fieldsOfRange(search, signal) {
  const { index, start, end } = parametersOf(search);
  const { types, time } = search.source;
  /** @type {{fields: {name: string, types: string[], column: boolean}[]}} */
  const { fields } = await get("fields", signal, {
    index,
    start,
    end,
    limit: "10000",
    allow_partial: "true",
  });
  const closed = fields
    .filter((field) => field.types.includes("array") || types.get(field.name) === "json")
    .map((field) => `${field.name}.`);
  return fields
    .filter((field) => field.types.some((type) => type !== "object"))
    .filter(
      ({ name }) =>
        ![time, queries.NANOS].includes(name) &&
        !closed.some((prefix) => `${name}.`.startsWith(prefix)),
    )
    .map(({ name, column }) =>
      column || name === queries.LEVEL ? name : queries.ATTRIBUTE + name,
    );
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
