// Time ranges, and times as they are shown: in the browser's zone, or in UTC.

import { now } from "./api.js";

/** @typedef {{from: number, to: number}} Span in epoch milliseconds, `to` excluded */
/** @typedef {Span & {step: number}} Buckets */

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** @type {Map<string, {label: string, millis: number}>} */
export const RECENT = new Map([
  ["5m", { label: "Last 5 minutes", millis: 5 * MINUTE }],
  ["15m", { label: "Last 15 minutes", millis: 15 * MINUTE }],
  ["1h", { label: "Last hour", millis: HOUR }],
  ["6h", { label: "Last 6 hours", millis: 6 * HOUR }],
  ["24h", { label: "Last 24 hours", millis: DAY }],
  ["7d", { label: "Last 7 days", millis: 7 * DAY }],
  ["30d", { label: "Last 30 days", millis: 30 * DAY }],
]);

const MAX_BUCKETS = 120;
const STEPS = [
  ...[1, 10, 50, 100, 500],
  ...[1, 2, 5, 10, 15, 30].map((count) => count * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((count) => count * MINUTE),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 7, 30, 90, 365].map((count) => count * DAY),
];
const ZONE_KEY = "siglake.utc";

export const inUtc = localStorage.getItem(ZONE_KEY) !== null;

export const zone = inUtc ? "UTC" : new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function switchZone() {
  if (inUtc) {
    localStorage.removeItem(ZONE_KEY);
  } else {
    localStorage.setItem(ZONE_KEY, "1");
  }
  location.reload();
}

/** @param {Span} span */
export function rangeOf({ from, to }) {
  return `${new Date(from).toISOString()}/${new Date(to).toISOString()}`;
}

/**
 * @param {string} range
 * @returns {Span | undefined} nothing unless the range is two times in order
 */
export function fixedSpan(range) {
  const [from, to] = range.split("/").map(Date.parse);
  return from < to ? { from, to } : undefined;
}

/**
 * @param {string} range
 * @returns {Buckets | undefined} nothing for a range that depends on the data
 */
export function bucketsOf(range) {
  const recent = RECENT.get(range);
  if (recent) {
    const to = now();
    return wholeBuckets({ from: to - recent.millis, to });
  }
  const span = fixedSpan(range);
  return span && { ...span, step: stepFor(span) };
}

/**
 * Widens a span so that no bar is short for being cut.
 * @param {Span} span
 * @returns {Buckets}
 */
export function wholeBuckets(span) {
  const step = stepFor(span);
  return { from: floor(span.from, step), to: floor(span.to, step) + step, step };
}

/**
 * @param {number} time
 * @param {number} step
 */
export function floor(time, step) {
  return Math.floor(time / step) * step;
}

/** @param {Span} span */
function stepFor({ from, to }) {
  return STEPS.find((step) => (to - from) / step <= MAX_BUCKETS) ?? 3650 * DAY;
}

/**
 * `2026-03-01 10:00:00.000`
 * @param {number} time
 */
export function wallClock(time) {
  const offset = inUtc ? 0 : new Date(time).getTimezoneOffset() * MINUTE;
  return new Date(time - offset).toISOString().replace("T", " ").slice(0, -1);
}

/** @param {string} text as an input of the type datetime-local has it */
export function fromWallClock(text) {
  return Date.parse(inUtc ? `${text}Z` : text);
}

/**
 * Both ends, without a day that is today or repeated, and without what is zero in both.
 * @param {Span} span
 */
export function spanLabel({ from, to }) {
  const length = from % SECOND || to % SECOND ? 23 : from % MINUTE || to % MINUTE ? 19 : 16;
  const [first, last] = [from, to].map((time) => wallClock(time).slice(0, length));
  const [today, day] = [wallClock(now()), first].map((time) => time.slice(0, "2026-03-01 ".length));
  return last.startsWith(day)
    ? `${first.replace(today, "")} – ${last.replace(day, "")}`
    : `${first} – ${last}`;
}
