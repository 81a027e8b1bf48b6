// Picks a table, or a pattern for many.

import { fill, h, icon } from "../core/dom.js";
import { compact } from "../core/format.js";
import { menu } from "../core/menu.js";
import { current } from "../core/state.js";
import { isSystem, knownTables, loadTables, matching, nameOf } from "../core/tables.js";

/** @import { State } from "../core/state.js" */

const MAX_CHOICES = 200;

export class TablePicker {
  #label = h("span", { class: "label" });
  #button = h(
    "button",
    { type: "button", title: "Table" },
    icon("table"),
    this.#label,
    icon("down"),
  );
  #menu = menu(this.#button, () => this.#content());
  element = h("div", { class: "table-picker" }, this.#button, this.#menu);
  #onPick;

  /** @param {(changes: Partial<State>) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /** @param {string} table */
  show(table) {
    this.#label.textContent = table || "Table";
  }

  #content() {
    const choices = h("div", { class: "choices" });
    const list = () => {
      fill(choices, this.#choices(input.value.trim().toLowerCase()));
    };
    const input = h("input", {
      autofocus: true,
      placeholder: "A name, or a pattern such as app-*",
      "aria-label": "Table or pattern",
      spellcheck: "false",
      oninput: list,
      onkeydown: (event) => {
        if (event.key === "Enter") {
          event.preventDefault();
          choices.querySelector("button")?.click();
        }
      },
    });
    list();
    // If this fails, the tables that are known remain to pick from.
    loadTables().then(
      () => choices.matches(":focus-within, :active") || list(),
      () => {},
    );
    return h("div", {}, input, choices);
  }

  /** @param {string} typed */
  #choices(typed) {
    const tables = knownTables().map(nameOf);
    const names = typed.includes("*")
      ? [typed, ...matching(typed).map(nameOf)].filter((name) => matching(name).length > 0)
      : [...patterns(tables), ...tables]
          .filter((name) => name.includes(typed))
          .sort(
            (a, b) =>
              Number(b === typed) - Number(a === typed) ||
              Number(isSystem(a)) - Number(isSystem(b)),
          );
    if (names.length === 0) {
      return h("p", { class: "quiet" }, "No table matches.");
    }
    return names.slice(0, MAX_CHOICES).map((name) => {
      const rows = matching(name).reduce((sum, table) => sum + table.committed.rows, 0);
      return h(
        "button",
        {
          type: "button",
          "aria-current": String(name === current().table),
          onclick: () => this.#pick(name),
        },
        h("span", { class: "label" }, name),
        rows > 0 && h("span", { class: "quiet" }, compact(rows)),
      );
    });
  }

  /** @param {string} table */
  #pick(table) {
    this.#menu.hidePopover();
    // A range that was zoomed to is worth keeping. Any other is chosen anew, to hold data.
    const { range, live } = current();
    this.#onPick({
      table,
      range: live || range.includes("/") ? range : "",
      filters: [],
      columns: [],
    });
  }
}

/**
 * Patterns for the indexes that differ only in a date or a number at the end.
 * @param {string[]} names
 */
function patterns(names) {
  const families = Map.groupBy(names, (name) => name.replace(/(?<=[-_])\d[\d_-]*$/, "*"));
  return [...families].filter(([, members]) => members.length > 1).map(([pattern]) => pattern);
}
