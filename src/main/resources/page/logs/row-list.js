// Rows, one to a line, each of which opens.

import { fill, h } from "../core/dom.js";
import { duration } from "../core/format.js";
import { arrowKeys } from "../core/keys.js";
import { NANOS } from "../core/queries.js";
import { holdsSpans } from "../core/tables.js";
import { line } from "../core/text.js";
import { wallClock } from "../core/time.js";
import { chosenWidth, widthHandle } from "./column-widths.js";
import { levelField, levelOf, severityOf, shortLevel } from "./level.js";
import { rowDetails } from "./row-details.js";
import { fieldOf, labelOf } from "./row.js";

/** @import { Source } from "../core/tables.js" */
/** @import { Marks } from "./marks.js" */
/** @import { Row } from "./row.js" */

/**
 * @typedef {object} Layout
 * @property {Source} source
 * @property {string[]} columns the fields between a row's level and its message
 * @property {Marks} [marks]
 */

const MAX_COLUMN_CHARS = 32;
const KEYS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/**
 * @param {Source} source
 * @param {string[]} switched the fields that the user has added or taken away
 */
export function columnsFor(source, switched) {
  const usual = holdsSpans(source.name)
    ? ["service", "duration_nanos"]
    : ["service", "source", ...source.tags].filter((name) => source.types.has(name)).slice(0, 1);
  return [
    ...usual.filter((field) => !switched.includes(field)),
    ...switched.filter((field) => !usual.includes(field)),
  ];
}

export class RowList {
  #head = h("div", { class: "row-line row-head", "aria-hidden": "true" });
  #list = h("div", {
    onkeydown: arrowKeys("summary", KEYS),
    onfocusin: (event) => this.#makeTabStop(event.target),
  });
  element = h("div", { class: "rows" }, this.#head, this.#list);

  /** @type {Map<string, HTMLDetailsElement>} */
  #shown = new Map();

  /** @type {Layout | undefined} */
  #layout;

  /**
   * With the same layout as before, the rows that are shown already stay as they are.
   * @param {Layout} layout
   * @param {Row[]} rows
   */
  show(layout, rows) {
    const before = layout === this.#layout ? this.#shown : new Map();
    this.#layout = layout;
    this.#shown = new Map(rows.map((row) => [row.key, before.get(row.key) ?? item(layout, row)]));
    const wanted = new Set(this.#shown.values());
    for (const old of [...this.#list.querySelectorAll("details")]) {
      if (!wanted.has(old)) {
        old.remove();
      }
    }
    let next = this.#list.firstChild;
    for (const element of wanted) {
      if (element === next) {
        next = element.nextSibling;
      } else {
        this.#list.insertBefore(element, next);
      }
    }
    if (!this.#list.contains(document.activeElement)) {
      this.#makeTabStop(this.#list.querySelector("summary"));
    }
    this.#fitColumns(layout, rows);
  }

  /** @param {Layout} layout */
  has(layout) {
    return layout === this.#layout;
  }

  /** @param {string} key */
  find(key) {
    return this.#shown.get(key);
  }

  hasOpenRow() {
    return this.#list.querySelector("details[open]") !== null;
  }

  /**
   * @param {Layout} layout
   * @param {Row[]} rows
   */
  #fitColumns({ source, columns }, rows) {
    const hasLevels = rows.some(levelOf);
    this.element.hidden = rows.length === 0;
    this.element.classList.toggle("no-levels", !hasLevels);
    const longest = columns.map((id) =>
      Math.max(heading(id).length, ...rows.map((row) => cell(row, id).length)),
    );
    const setWidths = () => {
      const widths = columns.map((id, position) => {
        const chosen = chosenWidth(id);
        return chosen ? `${chosen}px` : `${Math.min(longest[position], MAX_COLUMN_CHARS) + 0.2}ch`;
      });
      this.element.style.setProperty(
        "--columns",
        `23.2ch ${hasLevels ? "5.2ch" : ""} ${widths.join(" ")}`,
      );
    };
    setWidths();
    fill(
      this.#head,
      h("span", {}, "time"),
      h("span", { class: "level" }, "level"),
      columns.map((id) => h("span", {}, line(heading(id)), widthHandle(id, setWidths))),
      h("span", {}, source.searched.join(", ") || "fields"),
    );
  }

  /**
   * The whole list is one stop for the tab key.
   * @param {Element | null} target
   */
  #makeTabStop(target) {
    if (target?.matches("summary")) {
      this.#list.querySelector("summary[tabindex='0']")?.setAttribute("tabindex", "-1");
      target.setAttribute("tabindex", "0");
    }
  }
}

/**
 * @param {Layout} layout
 * @param {Row} row
 */
function item(layout, row) {
  const level = levelOf(row);
  const [day, time] = wallClock(Date.parse(row.at)).split(" ");
  return openable(
    `row ${severityOf(level)}`,
    h(
      "summary",
      { class: "row-line", tabindex: -1 },
      h("time", { datetime: row.at }, h("span", { class: "day" }, `${day} `), time),
      h("span", { class: "level" }, line(shortLevel(level))),
      layout.columns.map((id) =>
        h("span", { class: "cell" }, line(cell(row, id), layout.marks?.(id))),
      ),
      h("span", { class: "message" }, message(layout, row)),
    ),
    () => rowDetails(layout, row),
  );
}

/**
 * A line whose details are built when it is first opened.
 * @param {string} classes
 * @param {HTMLElement} summary
 * @param {() => HTMLElement} details
 */
export function openable(classes, summary, details) {
  const element = h("details", { class: classes }, summary);
  element.addEventListener("toggle", () => element.append(details()), { once: true });
  summary.addEventListener("click", (event) => {
    // The click that ends a selection is not meant to open the line.
    const selection = getSelection();
    if (event.detail > 0 && selection?.type === "Range" && summary.contains(selection.focusNode)) {
      event.preventDefault();
    }
  });
  return element;
}

/**
 * The searched fields, or else all that have no column.
 * @param {Layout} layout
 * @param {Row} row
 */
function message({ source, columns, marks }, row) {
  const searched = row.fields.filter((field) => source.searched.includes(field.id));
  if (searched.length > 0) {
    return searched.flatMap(({ id, text }, position) => [
      position > 0 && " ",
      ...line(text, marks?.(id)),
    ]);
  }
  const elsewhere = [source.time, NANOS, levelField(row)?.id, ...columns];
  return row.fields
    .filter((field) => !elsewhere.includes(field.id))
    .slice(0, 20)
    .flatMap(({ id, text }) => [
      h("span", { class: "quiet" }, line(`${labelOf(id)}=`)),
      ...line(`${text} `, marks?.(id)),
    ]);
}

/** @param {string} id */
function heading(id) {
  return id === "duration_nanos" ? "duration" : labelOf(id);
}

/**
 * @param {Row} row
 * @param {string} id
 */
function cell(row, id) {
  const text = fieldOf(row, id)?.text ?? "";
  return id === "duration_nanos" && text ? duration(Number(text) / 1e6) : text;
}
