// Finds again, in order to mark them, the words that a search asks for.

import { labelOf } from "./row.js";

/** @import { Source } from "../core/tables.js" */

/** @typedef {(field: string) => RegExp | undefined} Marks */

const TERM =
  /(-(?=[^\s)-])|NOT\s+|NOT(?=\())?(?:([\p{L}_@][\p{L}\p{N}_.@-]*):(?![\s:)]|\/\/|$))?([()]|"(?:[^"\\]|\\.)*"\*?|[^\s()]+)/gu;

/** Scripts without spaces between words, in which the server takes each character as a token. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]`;
const LETTER = String.raw`[[\p{L}\p{N}]--${UNSPACED}]`;
const TOKEN = new RegExp(`${UNSPACED}|${LETTER}+`, "gv");

/**
 * @param {Source} source
 * @param {string} search
 * @returns {Marks}
 */
export function marksFor(source, search) {
  /** @type {Map<string, string[]>} */
  const patterns = new Map();
  /** @type {(fields: string[], text: string) => void} */
  const want = (fields, text) => {
    for (const field of fields) {
      patterns.set(field, [...(patterns.get(field) ?? []), ...phrase(text)]);
    }
  };
  const groups = [{ negated: false, field: "" }];
  for (const [, not, named, value] of search.matchAll(TERM)) {
    const outer = groups[groups.length - 1];
    const term = { negated: outer.negated !== Boolean(not), field: named ?? outer.field };
    if (value === "(") {
      groups.push(term);
    } else if (value === ")") {
      groups.length = Math.max(1, groups.length - 1);
    } else if (!term.negated && !/^(OR|AND)$/.test(value) && !(term.field && /^[<>]/.test(value))) {
      want(term.field ? [term.field] : source.searched, value);
      if (named && !source.types.has(named)) {
        want(source.searched, `${named}:${value}`);
      }
    }
  }
  const marks = new Map(
    [...patterns]
      .filter(([, alternatives]) => alternatives.length > 0)
      .map(([field, alternatives]) => [field, new RegExp(alternatives.join("|"), "giv")]),
  );
  return (field) => marks.get(labelOf(field));
}

/**
 * The pattern of a text's tokens in a row, or none if it has no token.
 * @param {string} text
 */
function phrase(text) {
  const tokens = text.match(TOKEN) ?? [];
  const last = tokens.length - 1;
  const parts = tokens.map((token, position) => {
    const end = position === last && text.endsWith("*") ? `${LETTER}*` : `(?!${LETTER})`;
    return new RegExp(UNSPACED, "v").test(token) ? token : `(?<!${LETTER})${token}${end}`;
  });
  return parts.length > 0 ? [parts.join(String.raw`[^\p{L}\p{N}]*`)] : [];
}
