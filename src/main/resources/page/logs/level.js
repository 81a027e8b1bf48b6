// How severe a row is, and which field its sender uses for that.

import { LEVEL } from "../core/queries.js";
import { anywhere, fieldOf } from "./row.js";

/** @import { Row } from "./row.js" */

/** @typedef {"error" | "warning" | "normal"} Severity */

const FIELDS = anywhere("level", "severity_text", "severity", "log.level", "log_level");

export const ERRORS = ["error", "critical", "fatal"];
export const WARNINGS = ["warn"];

/**
 * The field that a row's sender has put its level in.
 * @param {Row} row
 */
export function levelField(row) {
  return isSpan(row) ? fieldOf(row, "status_code") : fieldOf(row, ...FIELDS);
}

/**
 * A span's status, or else the level that the server has detected, or else what was sent.
 * @param {Row} row
 */
export function levelOf(row) {
  const detected = isSpan(row) || row.level === "unknown" ? "" : row.level;
  return detected || (levelField(row)?.text ?? "");
}

/**
 * The column to count the levels of such rows by.
 * @param {Row[]} rows
 */
export function levelColumn(rows) {
  return rows.some(isSpan) ? "status_code" : LEVEL;
}

/** @param {Row} row */
function isSpan(row) {
  return Boolean(fieldOf(row, "span_id") && fieldOf(row, "duration_nanos"));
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
