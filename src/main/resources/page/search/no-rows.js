// Says why a search has found nothing, and offers the ways to find something.

import { sql } from "../core/api.js";
import { h, icon } from "../core/dom.js";
import * as queries from "../core/queries.js";
import { current, go } from "../core/state.js";

/** @import { IconName } from "../core/dom.js" */
/** @import { State } from "../core/state.js" */
/** @import { Search } from "./search.js" */

/**
 * @param {Search} search
 * @param {AbortSignal} signal
 */
export function noRows(search, signal) {
  const { text, range, filters } = current();
  const reason = h("p", { class: "reason" });
  // The offers stand without it.
  explain(search, signal).then(
    (why) => (reason.textContent = why),
    () => {},
  );
  /** @type {(name: IconName, label: string, changes: Partial<State>) => HTMLElement} */
  const offer = (name, label, changes) =>
    h("button", { onclick: () => go(changes) }, icon(name), label);
  return h(
    "div",
    { class: "empty" },
    h("h2", {}, "No rows match"),
    reason,
    h(
      "div",
      { class: "buttons" },
      range !== "all" && offer("clock", "Search all time", { range: "all", live: false }),
      hasOnlyWords(text) && offer("search", "Look in every field", { text: `*:(${text.trim()})` }),
      filters.length > 0 && offer("close", "Remove the filters", { filters: [] }),
    ),
  );
}

/** @param {string} text */
function hasOnlyWords(text) {
  return text.trim() !== "" && !/[:<>=]/.test(text.replace(/"[^"]*"/g, ""));
}

/**
 * Takes away one part of the search after another, until a row shows.
 * @param {Search} search
 * @param {AbortSignal} signal
 */
async function explain({ source, buckets }, signal) {
  const { text, filters } = current();
  const inRange = queries.within(source, buckets);
  /** @param {string[]} conditions */
  const finds = async (conditions) =>
    (await sql(queries.anyRow(source, conditions), signal)).rows.length > 0;
  if (!(await finds(inRange))) {
    return `${source.name} has no rows ${(await finds([])) ? "in this range of time" : "at all"}.`;
  }
  if (filters.length > 0 && (await finds([...inRange, ...queries.searching(text)]))) {
    return "The filters leave out every row that the search finds.";
  }
  return hasOnlyWords(text)
    ? `Words are looked for in ${source.searched.join(", ") || "the searched fields"}, and whole. For a part of one, add a star: conn* or *Exception`
    : "This range has rows, but the search finds none of them.";
}
