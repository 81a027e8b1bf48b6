// Shows text that strangers wrote: of a bounded length, with nothing hidden in it.

import { h } from "./dom.js";
import { plural } from "./format.js";

/** Control characters but for tab and line feed, and those that turn the direction of writing. */
const HIDDEN = /([\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+)/;

const LINE_LENGTH = 400;
const BLOCK_LENGTH = 5000;

/** A match that starts later than this may lie beyond the edge of the screen. */
const FAR = 160;
const LEAD_IN = 30;

/**
 * The start of a text, or the part around its first match.
 * @param {string} text
 * @param {RegExp} [marks] with the flag g
 */
export function line(text, marks) {
  const first = marks ? text.search(marks) : -1;
  const start = first > FAR ? first - LEAD_IN : 0;
  const end = start + LINE_LENGTH;
  return marked(
    `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`,
    marks,
  );
}

/**
 * A whole text, of which a long one comes piece by piece.
 * @param {string} text
 * @param {RegExp} [marks] with the flag g
 */
export function block(text, marks) {
  const element = h("div", { class: "block" });
  let shown = 0;
  const more = h("button", { type: "button", onclick: () => extend(4 * BLOCK_LENGTH) });
  /** @param {number} length */
  function extend(length) {
    // A cut between the halves of a surrogate pair would spoil the character.
    const end = shown + length + ((text.codePointAt(shown + length - 1) ?? 0) > 0xffff ? 1 : 0);
    more.before(h("div", {}, marked(text.slice(shown, end), marks)));
    shown = end;
    if (shown < text.length) {
      more.textContent = `Show more (${plural(text.length - shown, "character")} left)`;
    } else {
      more.remove();
    }
  }
  element.append(more);
  extend(BLOCK_LENGTH);
  return element;
}

/**
 * @param {string} text
 * @param {RegExp} [marks]
 */
function marked(text, marks) {
  const parts = [];
  let end = 0;
  for (const match of marks ? text.matchAll(marks) : []) {
    parts.push(...visible(text.slice(end, match.index)), h("mark", {}, visible(match[0])));
    end = match.index + match[0].length;
  }
  return [...parts, ...visible(text.slice(end))];
}

/** @param {string} text */
function visible(text) {
  return text
    .split(HIDDEN)
    .map((part, position) =>
      position % 2 ? h("span", { class: "control" }, [...part].map(escaped).join("")) : part,
    );
}

/** @param {string} character */
function escaped(character) {
  const code = character.charCodeAt(0).toString(16).padStart(2, "0");
  return `\\${code.length > 2 ? "u" : "x"}${code}`;
}
