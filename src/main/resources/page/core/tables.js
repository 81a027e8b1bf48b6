// The tables of the server, and what the page knows of the one that it shows.

import { get } from "./api.js";

/**
 * @typedef {object} Table
 * @property {{index_id: string, doc_mapping: Mapping, retention?: {period_secs: number}}} config
 * @property {{rows: number, bytes: number, files: number}} committed
 */

/**
 * @typedef {object} Mapping
 * @property {string} timestamp_field
 * @property {{name: string, type: string, path?: string, required?: boolean}[]} field_mappings
 * @property {string[]} [tag_fields]
 * @property {string[]} [default_search_fields]
 */

/**
 * @typedef {object} Lane
 * @property {string} index_id
 * @property {string} state
 * @property {number} pending_rows
 * @property {number | null} oldest_age_seconds
 * @property {string | null} advice
 */

/**
 * A table, or all that match a pattern.
 * @typedef {object} Source
 * @property {string} name
 * @property {string} time the time column
 * @property {Map<string, string>} types by column
 * @property {Map<string, string[]>} paths the column that each fills
 * @property {Set<string>} required the columns that no row lacks
 * @property {string[]} tags
 * @property {string[]} searched
 * @property {string[]} warnings
 */

export const TRACES = "siglake-traces-*";
export const REJECTS = "rejected_documents";

const SYSTEM = ["query_audit", REJECTS];

/** @type {Table[]} */
let known = [];

/** @param {Table} table */
export const nameOf = (table) => table.config.index_id;

/** @param {string} name */
export const holdsSpans = (name) => name.startsWith(TRACES.slice(0, -1));

/** @param {string} name */
export const isSystem = (name) => SYSTEM.includes(name);

export function knownTables() {
  return known;
}

/** @param {AbortSignal} [signal] */
export async function loadTables(signal) {
  known = await get("tables", signal);
  return known;
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Lane[]>}
 */
export function loadLanes(signal) {
  return get("lanes", signal);
}

/**
 * The name of a table that holds data: of logs if possible, and else of spans.
 * @param {AbortSignal} signal
 */
export async function chooseTable(signal) {
  let names = withRows(await loadTables(signal), []);
  if (names.every(holdsSpans)) {
    // A query server that cannot see the WAL refuses this, and has no such rows to show.
    const lanes = await loadLanes(signal).catch(() => []);
    // The tables come after the lanes, or rows that were committed meanwhile would be in neither.
    names = withRows(await loadTables(signal), lanes);
  }
  return names.find((name) => !holdsSpans(name)) ?? names.at(0);
}

/**
 * The names of the tables that have rows, committed or waiting, the largest first.
 * @param {Table[]} tables
 * @param {Lane[]} lanes
 */
function withRows(tables, lanes) {
  const waiting = lanes.filter((lane) => lane.pending_rows > 0).map((lane) => lane.index_id);
  return tables
    .filter((table) => table.committed.rows > 0 || waiting.includes(nameOf(table)))
    .sort((a, b) => b.committed.rows - a.committed.rows)
    .map(nameOf)
    .filter((name) => !isSystem(name));
}

/** @param {string} typed a table's name or a pattern, in which a dot stands for a hyphen */
export function matching(typed) {
  const name = typed.replaceAll(".", "-");
  if (!name.includes("*")) {
    return known.filter((table) => nameOf(table) === name);
  }
  const parts = name.split(/\*+/).map((part) => part.replace(/\W/g, "\\$&"));
  const pattern = new RegExp(`^${parts.join(".*")}$`);
  return known.filter((table) => !isSystem(nameOf(table)) && pattern.test(nameOf(table)));
}

/**
 * @param {string} name a table's, or a pattern
 * @param {AbortSignal} signal
 * @returns {Promise<Source | undefined>}
 */
export async function findSource(name, signal) {
  if (matching(name).length === 0) {
    await loadTables(signal);
  }
  const mappings = matching(name).map((table) => table.config.doc_mapping);
  if (mappings.length === 0) {
    return undefined;
  }
  const types = new Map();
  const paths = new Map();
  for (const { name, type, path } of mappings.flatMap((mapping) => mapping.field_mappings)) {
    types.set(name, (types.get(name) ?? type) === type ? type : "text");
    paths.set(path ?? name, [name]);
  }
  const time = mappings[0].timestamp_field;
  return {
    name,
    time,
    types,
    paths,
    required: new Set(
      [...types.keys()].filter((name) =>
        mappings.every(({ field_mappings }) =>
          field_mappings.some((field) => field.name === name && field.required),
        ),
      ),
    ),
    tags: [...new Set(mappings.flatMap((mapping) => mapping.tag_fields ?? []))],
    searched: [...new Set(mappings.flatMap((mapping) => mapping.default_search_fields ?? []))],
    warnings: mappings.some((mapping) => mapping.timestamp_field !== time)
      ? [`These indexes name their time differently. Only rows that have "${time}" are shown.`]
      : [],
  };
}

/**
 * @param {string} name a table's, or a pattern
 * @param {AbortSignal} signal
 */
export async function requireSource(name, signal) {
  const source = await findSource(name, signal);
  if (!source) {
    throw new Error(`No table matches "${name}". Pick another one.`);
  }
  return source;
}
