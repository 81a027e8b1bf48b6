// Writes the page's SQL. Every name and value goes through `quoted` or `literal`. The shapes are
// those that the server can answer from metadata, or stop early for.

import { zone } from "./time.js";

/** @import { Filter } from "./state.js" */
/** @import { Source } from "./tables.js" */
/** @import { Span } from "./time.js" */

export const ATTRIBUTE = "attributes.";
export const REGEX = "regex.";
export const NANOS = "timestamp_ns";

/** Columns that each table has, but that are no part of `SELECT *` unless it declares them. */
export const LEVEL = "detected_level";
export const SEQUENCE = "_seq";

/** @param {string} name */
export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {string} text */
export const literal = (text) => `'${text.replaceAll("'", "''")}'`;

/** @param {string} field */
export function expression(field) {
  return field.startsWith(ATTRIBUTE)
    ? `attr_get(attributes, ${literal(field.slice(ATTRIBUTE.length))})`
    : quoted(field);
}

/**
 * @param {Source} source
 * @param {Span} span
 */
export function within(source, span) {
  const [from, to] = [span.from, span.to].map((time) => literal(new Date(time).toISOString()));
  return [`${quoted(source.time)} >= ${from}`, `${quoted(source.time)} < ${to}`];
}

/** @param {string} text */
export function searching(text) {
  const inZone = dependsOnZone(text) ? `, ${literal(zone)}` : "";
  return text.trim() ? [`search(${literal(text)}${inZone})`] : [];
}

/**
 * Whether a search may name a day or a time of day, which are those of the zone on show.
 * @param {string} text
 */
export function dependsOnZone(text) {
  return zone !== "UTC" && /\d{4}[-/]\d|now\S*[dwMy/]/.test(text);
}

/**
 * A row must have one of the values that are wanted of a field, and none of those that are not.
 * @param {Source} source
 * @param {Filter[]} filters
 */
export function filtering(source, filters) {
  const wanted = Map.groupBy(
    filters.filter((filter) => !filter.not),
    (filter) => filter.field,
  );
  return [
    ...[...wanted].map(([field, alike]) => {
      if (field.startsWith(REGEX)) {
        return `(${alike.map(likeLine).join(" OR ")})`;
      }
      const values = alike.map((filter) => valueOf(source, filter));
      return `${expression(field)} ${values.length > 1 ? `IN (${values.join(", ")})` : `= ${values[0]}`}`;
    }),
    ...filters
      .filter((filter) => filter.not)
      .map((filter) =>
        filter.field.startsWith(REGEX)
          ? `NOT ${likeLine(filter)}`
          : `${expression(filter.field)} IS DISTINCT FROM ${valueOf(source, filter)}`,
      ),
  ];
}

/** @param {Filter} filter */
function likeLine({ field, value }) {
  const columns = field.slice(REGEX.length).split(",").map(quoted);
  const [, level, regex] = value.match(/^(\S*) ?(.*)$/s) ?? [];
  return `(coalesce(${LEVEL}, 'unknown') = ${literal(level)} AND regexp_like(coalesce(${columns.join(", ")}, ''), ${literal(regex)}))`;
}

/**
 * @param {Source} source
 * @param {Filter} filter
 */
function valueOf(source, { field, value }) {
  const type = source.types.get(field);
  if (type === "bytes") {
    return `decode(${literal(value)}, 'base64')`;
  }
  return type === "long" && /^-?\d+$/.test(value) ? value : literal(value);
}

/**
 * @param {Source} source
 * @param {string[]} conditions
 */
function from(source, conditions) {
  const where = conditions.length > 0 ? `\nWHERE ${conditions.join("\n  AND ")}` : "";
  return `\nFROM ${quoted(source.name)}${where}`;
}

/** @param {Source} source */
export function timeBounds(source) {
  const time = quoted(source.time);
  return `SELECT min(${time}) AS oldest, max(${time}) AS newest${from(source, [])}`;
}

/** @param {Source} source */
export function hiddenColumns(source) {
  return [LEVEL, SEQUENCE].filter((name) => !source.types.has(name));
}

/**
 * The columns that put rows into the order in which they were sent.
 * @param {Source} source
 */
export function orderOf(source) {
  return [
    source.time,
    ...(source.required.has(NANOS) && source.types.get(NANOS) === "long" ? [NANOS] : []),
    ...hiddenColumns(source).filter((name) => name === SEQUENCE),
  ];
}

/**
 * Compares rows with one, in the order in which they were sent.
 * @param {Source} source
 * @param {"<=" | ">=" | ">"} operator
 * @param {string[]} place its values in the columns of the order, or in the first of them
 */
export function beside(source, operator, place) {
  const columns = orderOf(source).slice(0, place.length).map(quoted);
  return `(${columns.join(", ")}) ${operator} (${place.slice(0, columns.length).map(literal).join(", ")})`;
}

/**
 * Rows that have a field, with some text in its value in any letter case.
 * @param {string} field
 * @param {string} text
 */
export function valueWith(field, text) {
  return text
    ? `strpos(lower(CAST(${expression(field)} AS TEXT)), lower(${literal(text)})) > 0`
    : `${expression(field)} IS NOT NULL`;
}

/**
 * Rows in which any of some fields, as a column or as an attribute, has one of some values.
 * @param {string[]} names
 * @param {string[]} values
 */
export function anyOf(names, values) {
  const list = [...new Set(values)].map(literal).join(", ");
  return `(${names.map((name) => `field(${literal(name)}) IN (${list})`).join(" OR ")})`;
}

/**
 * @param {Source} source
 * @param {string[]} conditions
 * @param {number} limit
 * @param {"ASC" | "DESC"} [direction]
 */
export function rows(source, conditions, limit, direction = "DESC") {
  const columns = ["*", ...hiddenColumns(source)].join(", ");
  const order = orderOf(source).map((name) => `${quoted(name)} ${direction}`);
  return `SELECT ${columns}${from(source, conditions)}\nORDER BY ${order.join(", ")}\nLIMIT ${limit}`;
}

/**
 * The rows, as a person would ask for them.
 * @param {Source} source
 * @param {string[]} conditions
 * @param {"ASC" | "DESC"} direction
 * @param {number} [limit]
 */
export function plainRows(source, conditions, direction, limit) {
  return `SELECT *${from(source, conditions)}\nORDER BY ${quoted(source.time)} ${direction}${limit ? `\nLIMIT ${limit}` : ""}`;
}

/**
 * @param {Source} source
 * @param {string[]} conditions
 */
export function anyRow(source, conditions) {
  return `SELECT ${quoted(source.time)}${from(source, conditions)}\nLIMIT 1`;
}

/**
 * @param {Source} source
 * @param {string[]} conditions
 */
export function recentCount(source, conditions) {
  return `SELECT count(*) AS n${from(source, [`${quoted(source.time)} >= now() - INTERVAL '5 minutes'`, ...conditions])}`;
}

/**
 * @param {Source} source
 * @param {number} seconds
 */
export function countOlder(source, seconds) {
  return `SELECT count(*) AS n${from(source, [`${quoted(source.time)} < now() - INTERVAL '${seconds} seconds'`])}`;
}

/**
 * @param {Source} source
 * @param {string[]} conditions
 * @param {number} stepMillis
 * @param {string} [field] to count each value of
 */
export function histogram(source, conditions, stepMillis, field) {
  const step = stepMillis % 1000 ? `${stepMillis} milliseconds` : `${stepMillis / 1000} seconds`;
  const bucket = `date_bin(INTERVAL '${step}', ${quoted(source.time)}) AS bucket`;
  return field
    ? `SELECT ${bucket}, ${expression(field)} AS value, count(*) AS n${from(source, conditions)}\nGROUP BY 1, 2`
    : `SELECT ${bucket}, count(*) AS n${from(source, conditions)}\nGROUP BY 1`;
}

/**
 * @param {Source} source
 * @param {string[]} conditions
 * @param {string} field
 * @param {number} [limit]
 */
export function topValues(source, conditions, field, limit) {
  const counted = `SELECT ${expression(field)} AS value, count(*) AS n${from(source, conditions)}\nGROUP BY 1`;
  return limit ? `${counted}\nORDER BY 2 DESC, 1\nLIMIT ${limit}` : counted;
}
