// A row of an answer as a flat list of fields: its columns, and then its attributes.

import { isNested, parse, textOf } from "../core/json.js";
import { ATTRIBUTE, LEVEL, REGEX, hiddenColumns, orderOf } from "../core/queries.js";

/** @import { Answer } from "../core/api.js" */
/** @import { Source } from "../core/tables.js" */

/**
 * @typedef {object} Field
 * @property {string} id as in a filter
 * @property {string} text
 * @property {boolean} comparable whether a filter on this text would find the row
 */

/**
 * @typedef {object} Row
 * @property {string} key the same in each answer that has the row, and unique within one
 * @property {string} at its time, to the microsecond
 * @property {string[]} place its values in the columns that order rows
 * @property {string} level as the server has detected it
 * @property {Field[]} fields but for those that are null
 */

/** A longer value would not fit into a link. */
const MAX_FILTER_LENGTH = 2000;

/**
 * @param {Source} source
 * @param {Pick<Answer, "columns" | "rows">} answer
 * @returns {Row[]} oldest first
 */
export function rowsOf(source, answer) {
  const hidden = hiddenColumns(source);
  const columns = answer.columns.filter((column) => !hidden.includes(column));
  const order = orderOf(source);
  const repeats = new Map();
  return answer.rows
    .map((values) => {
      const place = order.map((column) => textOf(values[column]));
      const hash = hashOf(JSON.stringify(columns.map((column) => values[column])));
      const name = [...place.slice(1), hash].join("~");
      repeats.set(name, (repeats.get(name) ?? 0) + 1);
      return {
        key: `${name}.${repeats.get(name)}`,
        at: textOf(values[source.time]),
        place,
        level: textOf(values[LEVEL] ?? ""),
        fields: fieldsOf(columns, values),
      };
    })
    .sort((a, b) => compare(a.at, b.at) || compareNumbers(a, b) || compare(a.key, b.key));
}

/**
 * The place of a row that a link names.
 * @param {string} at
 * @param {string} key
 */
export function placeOf(at, key) {
  return [at, ...key.split("~").slice(0, -1)];
}

/**
 * By what follows the time in their places.
 * @param {Row} a
 * @param {Row} b
 */
function compareNumbers(a, b) {
  const first = a.place.findIndex((value, position) => value !== b.place[position]);
  return first < 0 ? 0 : compare(BigInt(a.place[first]), BigInt(b.place[first]));
}

/** @param {string} id */
export function labelOf(id) {
  return id.startsWith(ATTRIBUTE)
    ? id.slice(ATTRIBUTE.length)
    : id.startsWith(REGEX)
      ? "pattern"
      : id;
}

/**
 * The first of these fields that a row has.
 * @param {Row} row
 * @param {string[]} ids
 */
export function fieldOf(row, ...ids) {
  return ids.map((id) => row.fields.find((field) => field.id === id)).find(Boolean);
}

/**
 * The ids that names have as columns, and then as attributes.
 * @param {string[]} names
 */
export function anywhere(...names) {
  return [...names, ...names.map((name) => ATTRIBUTE + name)];
}

/**
 * @param {string[]} columns
 * @param {Record<string, unknown>} values
 */
function fieldsOf(columns, values) {
  const attributes = attributesOf(values.attributes);
  const own = columns
    .filter((column) => values[column] !== null && !(attributes && column === "attributes"))
    .map((column) => field(column, values[column]));
  const leaves = Object.entries(attributes ?? {}).flatMap(([key, value]) =>
    flatten(key, value).map((leaf) => ({ key, leaf })),
  );
  // Where a dotted key and a nested path have one name, attr_get gives the key's value.
  const namesakes = Map.groupBy(leaves, ({ leaf }) => leaf.id);
  const nested = leaves.map(({ key, leaf }) =>
    labelOf(leaf.id) !== key && namesakes.get(leaf.id)?.length !== 1
      ? { ...leaf, comparable: false }
      : leaf,
  );
  return [...own, ...nested];
}

/** @param {unknown} json */
function attributesOf(json) {
  try {
    const value = parse(String(json));
    return isNested(value) && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} path
 * @param {unknown} value
 * @returns {Field[]}
 */
function flatten(path, value) {
  const entries = isNested(value) && !Array.isArray(value) ? Object.entries(value) : [];
  if (entries.length > 0) {
    return entries.flatMap(([key, inner]) => flatten(`${path}.${key}`, inner));
  }
  return value === null ? [] : [field(ATTRIBUTE + path, value)];
}

/**
 * @param {string} id
 * @param {unknown} value
 * @returns {Field}
 */
function field(id, value) {
  const text = textOf(value);
  return { id, text, comparable: !isNested(value) && text.length <= MAX_FILTER_LENGTH };
}

/**
 * Two 32-bit hashes of the FNV kind, as one would collide within a long list.
 * @param {string} text
 */
function hashOf(text) {
  let [first, second] = [0x811c9dc5, text.length];
  for (let i = 0; i < text.length; i++) {
    first = Math.imul(first ^ text.charCodeAt(i), 0x01000193);
    second = Math.imul(second ^ text.charCodeAt(i), 0x5bd1e995);
  }
  return (first >>> 0).toString(36) + (second >>> 0).toString(36);
}

/**
 * @template {string | bigint} T
 * @param {T} a
 * @param {T} b
 */
function compare(a, b) {
  return a < b ? -1 : a > b ? 1 : 0;
}
