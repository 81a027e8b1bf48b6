// The searches and queries that a tenant keeps.

import { get, put } from "../core/api.js";
import { dialog, labelled } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { current } from "../core/state.js";

/** @import { Filter, State } from "../core/state.js" */

/**
 * @typedef {object} Definition
 * @property {string} [sql]
 * @property {string} [index]
 * @property {string} [search]
 * @property {Filter[]} [filters]
 * @property {string[]} [columns]
 * @property {string} [range]
 */

/** @typedef {Definition & {id: string, name: string, pinned: boolean, etag: string, author: string, updated_at: string}} Saved */

/**
 * @param {AbortSignal} [signal]
 * @returns {Promise<Saved[]>}
 */
export async function loadSaved(signal) {
  /** @type {Saved[]} */
  const all = await get("saved-searches", signal);
  return all.sort((a, b) => a.name.localeCompare(b.name));
}

/** @param {Pick<Saved, "id">} saved */
export const routeOf = ({ id }) => `saved-searches/${id}`;

/**
 * The changes that show it.
 * @param {Saved} saved
 * @returns {Partial<State>}
 */
export function stateOf({ sql, index, search = "", filters = [], columns = [], range = "" }) {
  return sql === undefined
    ? {
        view: "search",
        table: index,
        text: search,
        filters,
        columns,
        range,
        live: false,
        oldest: false,
        tab: "",
      }
    : { view: "sql", sql };
}

/** @returns {Definition} */
export function currentSearch() {
  const { table, text, filters, columns, range } = current();
  return { index: table, search: text, filters, columns, range };
}

/**
 * A name that is taken replaces what has it, unless that has changed since the dialog opened.
 * @param {Definition} definition
 * @param {() => void} onSaved
 */
export async function askToSave(definition, onSaved) {
  const all = await loadSaved();
  const namesake = () => all.find((saved) => saved.name === name.value.trim());
  const oninput = () => {
    button.textContent = namesake() ? "Replace" : "Save";
    pinned.checked = namesake()?.pinned ?? pinned.checked;
  };
  const name = h("input", {
    required: true,
    maxlength: 200,
    list: "saved-names",
    autocomplete: "off",
    oninput,
  });
  const pinned = h("input", { type: "checkbox" });
  const button = h("button", { class: "primary" }, "Save");
  dialog(
    definition.sql === undefined ? "Save this search" : "Save this query",
    [
      labelled("Name", name),
      h(
        "datalist",
        { id: "saved-names" },
        all.map((saved) => h("option", { value: saved.name })),
      ),
      h("label", { class: "check" }, pinned, "Pin it to the dashboard"),
    ],
    button,
    async () => {
      const old = namesake();
      const id = old?.id ?? crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
      await put(
        routeOf({ id }),
        { ...definition, name: name.value.trim(), pinned: pinned.checked },
        old?.etag,
      );
      onSaved();
    },
  );
}
