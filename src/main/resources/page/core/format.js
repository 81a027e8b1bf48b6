// Quantities for people to read.

const COUNT = new Intl.NumberFormat("en");
const ROUGH = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const PRECISE = new Intl.NumberFormat("en", {
  maximumFractionDigits: 3,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
});
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @typedef {[name: string, size: number][]} Units in rising order */

/** @type {Units} */
const BYTES = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"].map((name, power) => [name, 1024 ** power]);

/** @type {Units} */
const MILLIS = [
  ["µs", 0.001],
  ["ms", 1],
  ["s", 1000],
  ["min", 60_000],
  ["h", 3_600_000],
  ["d", 86_400_000],
];

/** @param {number} number */
export const count = (number) => COUNT.format(number);

/** @param {number} number which may be far below one */
export const measure = (number) => PRECISE.format(number);

/** @param {number} number */
export const compact = (number) => COMPACT.format(number);

/**
 * @param {number} number
 * @param {string} noun in the singular
 */
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} number */
export const bytes = (number) => inUnits(number, BYTES);

/** @param {number} millis */
export const duration = (millis) => inUnits(millis, MILLIS);

/** @param {number} share from 0 to 1 */
export const percent = (share) => (share < 0.01 ? "<1%" : `${Math.round(share * 100)}%`);

/**
 * @param {number} number
 * @param {Units} units
 */
function inUnits(number, units) {
  const [name, size] = units.findLast(([, size]) => size <= number) ?? units[0];
  return `${ROUGH.format(number / size)} ${name}`;
}
