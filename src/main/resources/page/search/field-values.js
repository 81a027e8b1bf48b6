// The values of one field in all matching rows, the most frequent first.

import { sql } from "../core/api.js";
import { busy, fill, h, problem } from "../core/dom.js";
import { count } from "../core/format.js";
import { textOf } from "../core/json.js";
import * as queries from "../core/queries.js";
import { line } from "../core/text.js";
import { filterButtons } from "../logs/row-details.js";
import { labelOf } from "../logs/row.js";

/** @import { Search } from "./search.js" */

const FIRST_VALUES = 6;
const MORE_VALUES = 100;

export class FieldValues {
  #field;
  #limit = FIRST_VALUES;
  #input;
  #list = h("div");
  element;

  /** Asks again, for the search that was shown last. */
  #reload = () => {};
  #loading = new AbortController();

  /** @param {string} field */
  constructor(field) {
    this.#field = field;
    this.#input = h("input", {
      type: "search",
      hidden: true,
      placeholder: "Find a value",
      "aria-label": `Find a value of ${labelOf(field)}`,
      oninput: () => this.#reload(),
    });
    this.element = h("div", { class: "values" }, this.#input, this.#list);
  }

  /**
   * The values that it has stay until the new ones come.
   * @param {Search} search
   * @param {AbortSignal} outer
   */
  show(search, outer) {
    this.#reload = async () => {
      this.#loading.abort();
      this.#loading = new AbortController();
      const signal = AbortSignal.any([outer, this.#loading.signal]);
      try {
        fill(this.#list, await busy(this.element, signal, this.#load(search, signal)));
      } catch (error) {
        if (!signal.aborted) {
          fill(this.#list, problem(error));
        }
      }
    };
    this.#reload();
  }

  /**
   * @param {Search} search
   * @param {AbortSignal} signal
   */
  async #load({ source, conditions }, signal) {
    const having = [...conditions, queries.valueWith(this.#field, this.#input.value.trim())];
    const { rows } = await sql(
      queries.topValues(source, having, this.#field, this.#limit + 1),
      signal,
    );
    const more = () => {
      this.#limit += MORE_VALUES;
      this.#input.hidden = false;
      this.#reload();
    };
    return [
      ...rows.slice(0, this.#limit).map((row) => {
        const value = textOf(row.value);
        return h(
          "div",
          { class: "top-value", "--share": Number(row.n) / Number(rows[0].n) },
          h("span", { class: "label", title: value.slice(0, 500) }, line(value || '""')),
          h("span", { class: "amount" }, count(Number(row.n))),
          h("span", { class: "tools" }, filterButtons(source, this.#field, value)),
        );
      }),
      rows.length > this.#limit &&
        h(
          "button",
          {
            class: "plain note",
            "aria-label": `More values of ${labelOf(this.#field)}`,
            onclick: more,
          },
          "More values",
        ),
      rows.length === 0 && h("p", { class: "note" }, "No such value in the matching rows."),
    ];
  }
}
