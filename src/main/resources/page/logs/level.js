// How severe a row is, by whichever field its sender uses for that.

import { anywhere, fieldOf } from "./row.js";

/** @import { Row } from "./row.js" */

/** @typedef {"error" | "warning" | "normal"} Severity */

const FIELDS = anywhere("level", "severity_text", "severity", "log.level", "log_level");

export const ERRORS = ["error", "err", "fatal", "critical", "crit", "severe", "alert", "emerg"];
export const WARNINGS = ["warn", "warning"];

/** @param {Row} row */
export function levelOf(row) {
  const isSpan = fieldOf(row, "span_id") && fieldOf(row, "duration_nanos");
  return isSpan ? fieldOf(row, "status_code") : fieldOf(row, ...FIELDS);
}

/**
 * @param {string} [level]
 * @returns {Severity}
 */
export function severityOf(level = "") {
  const word = level.toLowerCase();
  return ERRORS.includes(word) ? "error" : WARNINGS.includes(word) ? "warning" : "normal";
}

/**
 * A level in at most five letters. The status that most spans have is not worth a word.
 * @param {string} level
 */
export function shortLevel(level) {
  return level === "unset" ? "" : level.slice(0, level.length > 5 ? 4 : 5);
}
