// JSON whose numbers keep their digits.

/** @typedef {{rawJSON: string}} ExactNumber a number that a double would round or respell */

/** @type {{rawJSON(text: string): ExactNumber, isRawJSON(value: unknown): value is ExactNumber}} */
const exact = /** @type {any} */ (JSON);

export const readsExactly = "rawJSON" in JSON;

/**
 * @param {string} text
 * @returns {any}
 */
export function parse(text) {
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const keepDigits = (_key, value, context) =>
    typeof value === "number" && context && String(value) !== context.source
      ? exact.rawJSON(context.source)
      : value;
  return JSON.parse(text, keepDigits);
}

/**
 * A string as it is, and anything else as its JSON.
 * @param {unknown} value
 */
export function textOf(value) {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** @param {unknown} value */
export function isNumber(value) {
  return typeof value === "number" || exact.isRawJSON(value);
}

/**
 * The nearest double, to draw or to measure with.
 * @param {unknown} value
 */
export function approximate(value) {
  return Number(textOf(value));
}

/**
 * Whether a value is an object or an array.
 * @param {unknown} value
 * @returns {value is Record<string, unknown>}
 */
export function isNested(value) {
  return typeof value === "object" && value !== null && !exact.isRawJSON(value);
}
