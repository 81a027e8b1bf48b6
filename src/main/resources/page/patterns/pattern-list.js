// The kinds of line among the matching rows.

import { get } from "../core/api.js";
import { h, warnings } from "../core/dom.js";
import { count, percent, plural } from "../core/format.js";
import { line } from "../core/text.js";
import { SECOND, floor } from "../core/time.js";
import { trend } from "../core/trend.js";
import { severityOf, shortLevel } from "../logs/level.js";
import { parametersOf } from "../search/search.js";
import { traitButtons, traitLink } from "./trait.js";

/** @import { Search } from "../search/search.js" */

/**
 * @typedef {object} Pattern
 * @property {string} pattern
 * @property {string} regex
 * @property {string} level
 * @property {number} count
 * @property {string} example
 * @property {[seconds: number, count: number][]} samples
 */

const TREND_BARS = 24;

/**
 * @param {Search} search
 * @param {AbortSignal} signal
 */
export async function patternList(search, signal) {
  const { from, to } = search.buckets;
  const step = Math.ceil((to - from) / TREND_BARS / SECOND) * SECOND;
  /** @type {{patterns: Pattern[], columns: string[], rows: number, sampled: number, truncated: boolean, warnings: string[]}} */
  const answer = await get("patterns", signal, {
    ...parametersOf(search),
    step: String(step / SECOND),
  });
  const estimated = answer.sampled < answer.rows;
  const first = floor(from, step);
  /** @param {Pattern} pattern */
  const overTime = ({ samples }) => {
    const counts = new Map(samples);
    return Array.from(
      { length: Math.ceil((to - first) / step) },
      (_, i) => counts.get((first + i * step) / SECOND) ?? 0,
    );
  };
  const notes = [
    answer.rows === 0 && "No rows match.",
    estimated &&
      `Counts are estimated from ${count(answer.sampled)} of ${plural(answer.rows, "row")}. Filter out the common patterns to see the rare ones.`,
    answer.truncated && `These are the ${answer.patterns.length} most common.`,
  ];
  return [
    h("div", { class: "notices" }, warnings(answer.warnings)),
    ...answer.patterns.map((pattern) =>
      h(
        "div",
        { class: `pattern ${severityOf(pattern.level)}` },
        h("span", { class: "amount" }, `${estimated ? "~" : ""}${count(pattern.count)}`),
        h("span", { class: "amount share" }, percent(pattern.count / answer.rows)),
        trend(overTime(pattern), "Its rows over time"),
        h(
          "span",
          { class: "level" },
          line(pattern.level === "unknown" ? "" : shortLevel(pattern.level)),
        ),
        h(
          "span",
          { class: "trait", title: pattern.example },
          traitLink(search, answer.columns, pattern),
        ),
        traitButtons(search, answer.columns, pattern),
      ),
    ),
    h("p", { class: "foot" }, notes.filter(Boolean).join(" ")),
  ];
}
