// The lines before and after one row, whatever the search was.

import { sql } from "../core/api.js";
import { busy, fill, h, warnings } from "../core/dom.js";
import * as queries from "../core/queries.js";
import { go } from "../core/state.js";
import { requireSource } from "../core/tables.js";
import { MINUTE } from "../core/time.js";
import { chips } from "../logs/chips.js";
import { RowList, columnsFor } from "../logs/row-list.js";
import { placeOf, rowsOf } from "../logs/row.js";
import { heading, timeOfRow } from "./heading.js";

/** @import { State } from "../core/state.js" */
/** @import { Source } from "../core/tables.js" */
/** @import { Row } from "../logs/row.js" */

const LINES = 50;

export class AroundView {
  element = h("div", { class: "view around" });

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  show(state, signal) {
    fill(this.element);
    return busy(this.element, signal, this.#load(state, signal));
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #load(state, signal) {
    const time = timeOfRow(state);
    const source = await requireSource(state.table, signal);
    const same = queries.filtering(source, state.same);
    const place = placeOf(state.at, state.row);
    /** @type {(byTime: "<=" | ">=", byPlace: "<=" | ">") => string[]} */
    const that = (byTime, byPlace) => [
      ...same,
      `${queries.quoted(source.time)} ${byTime} ${queries.literal(state.at)}`,
      queries.beside(source, byPlace, place),
    ];
    const answers = await Promise.all([
      sql(queries.rows(source, that("<=", "<="), LINES + 1), signal),
      following(source, that(">=", ">"), time, signal),
    ]);
    const [before, after] = answers.map((answer) => rowsOf(source, answer));
    const list = new RowList();
    list.show({ source, columns: columnsFor(source, state.columns) }, [...before, ...after]);
    fill(
      this.element,
      heading(
        "Lines around it",
        chips(state.same, (same) => go({ same })),
      ),
      h("div", { class: "notices" }, warnings(answers.flatMap((answer) => answer.cost.warnings))),
      h(
        "div",
        { class: "scroller" },
        end("Earlier", before.at(-LINES - 1)),
        list.element,
        end("Later", after.at(LINES - 1)),
      ),
    );
    const anchor = list.find(state.row);
    anchor?.classList.add("anchor");
    anchor?.scrollIntoView({ block: "center" });
    anchor?.querySelector("summary")?.focus({ preventScroll: true });
  }
}

/**
 * @param {string} direction
 * @param {Row} [last] the outermost row, if more may lie beyond it
 */
function end(direction, last) {
  return h(
    "div",
    { class: "foot" },
    last
      ? h("button", { onclick: () => go({ at: last.at, row: last.key }) }, `${direction} lines`)
      : h("p", {}, `No ${direction.toLowerCase()} lines.`),
  );
}

/**
 * The next lines are usually near, and to look everywhere would read all newer files.
 * @param {Source} source
 * @param {string[]} conditions
 * @param {number} time
 * @param {AbortSignal} signal
 */
async function following(source, conditions, time, signal) {
  const soon = queries.within(source, { from: time, to: time + 10 * MINUTE });
  const near = await sql(queries.rows(source, [...conditions, ...soon], LINES, "ASC"), signal);
  return near.rows.length === LINES
    ? near
    : sql(queries.rows(source, conditions, LINES, "ASC"), signal);
}
