// Finds again, in order to mark them, the words that a search asks for.

import { labelOf } from "./row.js";
import { phrase, wildcard } from "./words.js";

/** @import { Source } from "../core/tables.js" */

/** @typedef {(field: string) => RegExp | undefined} Marks */

const ANY_FIELD = "*";

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const NAME = String.raw`${QUOTED}|\*|(?!(?:OR|AND)\s)[\p{L}_@](?:[\p{L}\p{N}\p{M}_.@\/-]|\\.)*`;
const OPERATOR = String.raw`:(?!:|\/\/)\s*(?:!=?|[<>]=?|=)?|!=|<>|[<>=]=?`;
const RANGE = String.raw`[\[{]\s*\S+\s+TO\s+[^\s\]}]+\s*[\]}]`;
const TERM = new RegExp(
  String.raw`([-!](?=[^\s)-])|NOT\s+|NOT(?=\())?(?:(${NAME})(\s*(?:${OPERATOR})\s*)(?=[^\s)]))?` +
    String.raw`([()]|${RANGE}|${QUOTED}\*?|(?:\\.|[^\s()])+)`,
  "gu",
);

/** Values that ask for no word. */
const WORDLESS = new RegExp(String.raw`^(?:OR|AND|[<>]=?\d.*|${RANGE})$`, "u");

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
    for (const field of new Set(fields)) {
      patterns.set(field, [...(patterns.get(field) ?? []), ...patternOf(text)]);
    }
  };
  const groups = [{ negated: false, field: "" }];
  for (const [, not, name, operator = "", value] of search.matchAll(TERM)) {
    const outer = groups[groups.length - 1];
    const excluded = outer.negated !== Boolean(not);
    const negated = excluded !== /!|<>/.test(operator);
    const field = name ? plain(name) : outer.field;
    if (value === "(") {
      groups.push({ negated, field });
    } else if (value === ")") {
      groups.length = Math.max(1, groups.length - 1);
    } else if (!negated && !/[<>]/.test(operator) && !WORDLESS.test(value)) {
      want(field ? fieldsNamed(source, field) : source.searched, value);
    }
    // It may be a part of a pasted line.
    if (name && !excluded && !source.types.has(field) && !WORDLESS.test(value)) {
      const words = /\s/.test(operator) ? [field, value] : [`${field}:${value}`];
      words.forEach((word) => want(source.searched, word));
    }
  }
  /** @type {Map<string, RegExp | undefined>} */
  const marks = new Map();
  return (field) => {
    const label = labelOf(field);
    if (!marks.has(label)) {
      const all = [...new Set([label, ANY_FIELD])].flatMap((key) => patterns.get(key) ?? []);
      marks.set(label, all.length > 0 ? new RegExp(all.join("|"), "giv") : undefined);
    }
    return marks.get(label);
  };
}

/**
 * The field itself, and the column that takes what is sent under its name.
 * @param {Source} source
 * @param {string} name
 */
function fieldsNamed(source, name) {
  const aliases = new Map([
    ["message", source.searched],
    ["msg", source.searched],
    ["log", source.searched],
    ["host.name", ["host"]],
    ["service.name", ["source"]],
  ]);
  return [name, ...(source.paths.get(name) ?? aliases.get(name) ?? [])];
}

/** @param {string} value as it was typed */
function patternOf(value) {
  const inner = value.replace(/\\./g, "").slice(0, -1).includes("*") && !value.startsWith('"');
  return inner ? wildcard(plain(value)) : phrase(plain(value), /(?<!\\)\*$/.test(value));
}

/** @param {string} typed perhaps in quotes, or with escapes */
function plain(typed) {
  return typed.replace(/^"(.*)"$/s, "$1").replace(/\\([^\p{L}\p{N}])/gu, "$1");
}
