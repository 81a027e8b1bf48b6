// Regular expressions for words as the server's tokenizer sees them. They need the flags i and v.

const SCRIPTS = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];

/** Letters of the scripts without spaces between words, each of which is a token. */
const UNSPACED = String.raw`[\p{L}&&[ー${SCRIPTS.map((name) => String.raw`\p{sc=${name}}`).join("")}]]`;
const LETTER = String.raw`[[\p{L}\p{Nd}]--${UNSPACED}]`;
const MARK = String.raw`[[\p{Mn}\p{Mc}]--\p{Variation_Selector}]`;
const IN_WORD = `[${LETTER}${MARK}]`;

/** A colour code or the like, perhaps as JSON spells it. */
const ESCAPE = String.raw`(?:\x1b|\\u001b)`;
const CODE = String.raw`${ESCAPE}(?:\[[0-?]*[a-z]|\([0-9a-z])`;
const CODES = `(?:${CODE})*`;

/** No letter is seen before it, and it lies in no code. */
const START =
  `(?:(?<!${IN_WORD})|(?<=${CODE})(?<!${IN_WORD}(?:${CODE})+))` +
  String.raw`(?<!${ESCAPE}\[[0-?]*)(?!${CODE})`;
const GAP = String.raw`(?:${CODE}|(?!${CODE})[^\p{L}\p{Nd}])*`;

const TOKEN = new RegExp(`${UNSPACED}${MARK}*|${LETTER}${IN_WORD}*`, "gv");
const ANY_CODE = new RegExp(CODE, "giv");
const ONE_WORD = new RegExp(`^[*${IN_WORD}]*$`, "v");
const STARTS_A_WORD = new RegExp(`^${LETTER}`, "v");
const ENDS_A_WORD = new RegExp(`${LETTER}${MARK}*$`, "v");

let groups = 0;

/**
 * The pattern of a text's tokens in a row, or none if it has no token.
 * @param {string} text
 * @param {boolean} unfinished whether its last token may go on
 */
export function phrase(text, unfinished) {
  const tokens = seen(text).match(TOKEN) ?? [];
  const parts = tokens.map((token, position) => {
    const open = unfinished && position === tokens.length - 1;
    return start(token) + spelt(token) + (open ? `${IN_WORD}*` : end(token));
  });
  return parts.length > 0 ? [parts.join(GAP)] : [];
}

/**
 * The pattern of a text with stars, or none if it has no token.
 * @param {string} text
 */
export function wildcard(text) {
  const pattern = seen(text);
  const covered = ONE_WORD.test(pattern) ? IN_WORD : String.raw`\S`;
  const pieces = pattern.split(/\*+/);
  const last = pieces.length - 1;
  const parts = pieces.map((piece, position) => {
    if (position === 0) {
      return piece ? start(piece) + spelt(piece) : covered === IN_WORD ? START : `(?<!${covered})`;
    }
    const ending = position === last ? end(piece) : "";
    const star = `(?:${CODE}|${covered})*`;
    return piece ? atomic(`${star}?${spelt(piece)}${ending}`) : star;
  });
  return pattern.match(TOKEN) ? [parts.join("")] : [];
}

/** @param {string} text */
function seen(text) {
  return text.replace(ANY_CODE, "").normalize();
}

/** @param {string} piece */
function start(piece) {
  return STARTS_A_WORD.test(piece) ? START : "";
}

/** @param {string} piece */
function end(piece) {
  return ENDS_A_WORD.test(piece) ? `(?!${CODES}${IN_WORD})` : `(?!${MARK})`;
}

/**
 * Each character composed or not, with any codes between them.
 * @param {string} piece
 */
function spelt(piece) {
  return [...piece]
    .map((character) => {
      const forms = new Set([character, character.normalize("NFD")]);
      return `(?:${[...forms].map(literally).join("|")})`;
    })
    .join(CODES);
}

/** @param {string} text */
function literally(text) {
  return [...text].map((character) => `\\u{${character.codePointAt(0)?.toString(16)}}`).join("");
}

/**
 * What it has matched is never given back, so that many stars cannot stall the page.
 * @param {string} pattern
 */
function atomic(pattern) {
  const name = `piece${groups++}`;
  return `(?=(?<${name}>${pattern}))\\k<${name}>`;
}
