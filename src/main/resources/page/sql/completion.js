// Completes the names of tables, of their columns and of functions, and keywords.

import { quoted } from "../core/queries.js";
import { knownTables, matching, nameOf } from "../core/tables.js";

/** @import CodeMirror from "codemirror" */

const KEYWORDS =
  `SELECT DISTINCT FROM WHERE GROUP_BY HAVING ORDER_BY ASC DESC LIMIT OFFSET AS AND OR NOT
  NULL IS IN BETWEEN LIKE ILIKE CASE WHEN THEN ELSE END JOIN LEFT ON USING WITH UNION ALL FILTER OVER
  PARTITION_BY INTERVAL SHOW_TABLES DESCRIBE`
    .split(/\s+/)
    .map((keyword) => keyword.replace("_", " "));

const FUNCTIONS =
  `search attr_get match_terms match_any match_phrase match_prefix count count_if sum avg
  min max min_by max_by approx_distinct approx_percentile_cont percentile_cont median now date_trunc
  date_bin extract to_timestamp to_char cast try_cast coalesce nullif lower upper length substring
  split_part concat replace regexp_like regexp_extract regexp_replace round row_number lag lead
  string_agg array_agg`.split(/\s+/);

/** @param {string} name */
export function sqlName(name) {
  const isKeyword = KEYWORDS.some((keyword) => keyword.split(" ").includes(name.toUpperCase()));
  return /^[a-z_]\w*$/i.test(name) && !isKeyword ? name : quoted(name);
}

/**
 * @param {CodeMirror.Editor} editor
 * @returns {CodeMirror.Hints}
 */
export function complete(editor) {
  const to = editor.getCursor();
  const before = editor.getRange({ line: 0, ch: 0 }, to);
  const isOpen = (/** @type {string} */ quote) => before.split(quote).length % 2 === 0;
  const typed = before.slice(-200).match(isOpen('"') ? /"[^"\n]*$/ : /\w*$/)?.[0] ?? "";
  const prefix = typed.replace('"', "").toLowerCase();
  const afterFrom = /\b(from|join|describe)\s+$/i.test(
    before.slice(0, before.length - typed.length),
  );
  const choices = afterFrom
    ? names(knownTables().map(nameOf), "table")
    : [
        ...names(columnsIn(editor.getValue()), "column"),
        ...KEYWORDS.map((keyword) => ({
          text: keyword,
          displayText: keyword,
          className: "keyword",
        })),
        ...FUNCTIONS.map((name) => ({
          text: `${name}(`,
          displayText: name,
          className: "function",
        })),
      ];
  const list = choices.filter((choice) => choice.displayText.toLowerCase().startsWith(prefix));
  const isWhole = list.some((choice) => choice.text.toLowerCase() === typed.toLowerCase());
  const isText = /string|comment/.test(editor.getTokenTypeAt(to) ?? "") && !isOpen('"');
  return { list: isWhole || isText ? [] : list, from: { ...to, ch: to.ch - typed.length }, to };
}

/**
 * @param {string[]} all
 * @param {string} className
 */
function names(all, className) {
  return [...new Set(all)].map((name) => ({ text: sqlName(name), displayText: name, className }));
}

/**
 * The columns of the tables that a query names, or of all while it names none.
 * @param {string} query
 */
function columnsIn(query) {
  const named = [...query.matchAll(/\b(?:from|join)\s+"?([\w*-]+)/gi)].flatMap(([, name]) =>
    matching(name.toLowerCase()),
  );
  const fields = (named.length > 0 ? named : knownTables()).flatMap(
    (table) => table.config.doc_mapping.field_mappings,
  );
  return [...fields.map((field) => field.name), "attributes"];
}
