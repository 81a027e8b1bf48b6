// What is new or far more common in the range than before it.

import { get } from "../core/api.js";
import { h, warnings } from "../core/dom.js";
import { count, plural } from "../core/format.js";
import { href } from "../core/state.js";
import { line } from "../core/text.js";
import { spanLabel, wallClock } from "../core/time.js";
import { parametersOf } from "../search/search.js";
import { traitButtons, traitLink } from "./trait.js";

/** @import { Search } from "../search/search.js" */
/** @import { Trait } from "./trait.js" */

/**
 * @typedef {object} Counts
 * @property {number} count
 * @property {number} baseline_count
 * @property {string} example
 * @property {Trait[]} along_with
 * @property {{time: string, line: string}[]} first_lines
 */

/**
 * @typedef {object} Changes
 * @property {(Trait & Counts)[]} findings
 * @property {string[]} columns
 * @property {number} rows
 * @property {number} baseline_rows
 * @property {string} baseline_start
 * @property {boolean} estimated
 * @property {string[]} warnings
 */

const BRIEF_FINDINGS = 3;

/**
 * @param {Search} search
 * @param {AbortSignal} signal
 */
export async function changeList(search, signal) {
  const changes = await load(search, signal);
  return [
    h("div", { class: "notices" }, warnings(changes.warnings)),
    ...changes.findings.map((finding) => entry(search, changes, finding, true)),
    h("p", { class: "foot" }, summary(search, changes)),
  ];
}

/**
 * The first findings, to stand above the rows.
 * @param {Search} search
 * @param {AbortSignal} signal
 */
export async function briefChanges(search, signal) {
  const changes = await load(search, signal);
  const more =
    changes.findings.length > 0 && h("a", { href: href({ tab: "changes" }) }, "See more");
  return [
    h(
      "p",
      { class: "lead" },
      h("strong", {}, "What changed"),
      h("span", { class: "quiet" }, summary(search, changes)),
      more,
    ),
    ...changes.findings
      .slice(0, BRIEF_FINDINGS)
      .map((finding, position) => entry(search, changes, finding, position === 0)),
  ];
}

/**
 * @param {Search} search
 * @param {AbortSignal} signal
 * @returns {Promise<Changes>}
 */
function load(search, signal) {
  return get("patterns/changes", signal, parametersOf(search));
}

/**
 * @param {Search} search
 * @param {Changes} changes
 */
function summary({ buckets }, { findings, baseline_rows, baseline_start, estimated }) {
  const before = spanLabel({ from: Date.parse(baseline_start), to: buckets.from });
  if (baseline_rows === 0) {
    return `No rows match in ${before}, so there is nothing to compare with. Select a shorter stretch of the histogram.`;
  }
  const against = `the ${plural(baseline_rows, "row")} of ${before}${estimated ? ", by samples" : ""}`;
  return findings.length === 0
    ? `Nothing stands out against ${against}.`
    : `Compared with ${against}.`;
}

/**
 * @param {Search} search
 * @param {Changes} changes
 * @param {Trait & Counts} finding
 * @param {boolean} inFull
 */
function entry(search, { columns, rows, baseline_rows, estimated }, finding, inFull) {
  const growth = finding.count / rows / (finding.baseline_count / baseline_rows);
  return h(
    "div",
    { class: "finding" },
    h("span", { class: "amount" }, `${estimated ? "~" : ""}${count(finding.count)}`),
    h(
      "span",
      {
        class: "badge",
        title: `Its share of the rows, against that before, when it had ${count(finding.baseline_count)}`,
      },
      finding.baseline_count === 0 ? "new" : `${growth.toFixed(growth < 10 ? 1 : 0)}×`,
    ),
    h("span", { class: "trait", title: finding.example }, traitLink(search, columns, finding)),
    traitButtons(search, columns, finding),
    inFull && [
      ...finding.along_with.map((trait) =>
        h(
          "span",
          { class: "detail" },
          h("span", { class: "quiet" }, "with "),
          traitLink(search, columns, trait),
        ),
      ),
      ...finding.first_lines.map(({ time, line: text }, position) =>
        h(
          "span",
          { class: "detail" },
          h(
            "span",
            { class: "quiet" },
            `${position === 0 ? "first" : "then"} ${wallClock(Date.parse(time)).slice(11, 19)} `,
          ),
          line(text),
        ),
      ),
    ],
  );
}
