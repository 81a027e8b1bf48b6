// What the page shows. It lives in the URL's fragment, which no server or proxy gets to log.

/** @typedef {typeof VIEWS[number]} ViewName */

/**
 * @typedef {object} Filter
 * @property {string} field a column's name, `attributes.` and an attribute's, or for a pattern
 *   `regex.` and the columns that hold the lines
 * @property {string} value for a pattern, its level, a space, and its regular expression
 * @property {boolean} [not]
 */

/**
 * @typedef {object} State
 * @property {ViewName} view
 * @property {string} table a name or a pattern; empty to have one chosen
 * @property {string} range `15m` and the like, `all`, or `FROM/TO`; empty to have one chosen
 * @property {string} text the argument of search()
 * @property {Filter[]} filters
 * @property {string[]} columns the fields whose column is switched from what the table begins with
 * @property {boolean} live
 * @property {boolean} oldest whether the list begins with the oldest row
 * @property {string} tab what stands under the histogram: `patterns`, `changes`, or empty for the rows
 * @property {boolean} spike whether the range was selected in the histogram
 * @property {string} rule the id of the alert rule on show, or `+search` or `+sql` to make one
 * @property {string} sql
 * @property {string} at the time of the row whose surroundings or trace are shown
 * @property {string} row which of the rows of that time it is
 * @property {Filter[]} same what the rows shown have in common with that row
 */

const VIEWS = /** @type {const} */ ([
  "search",
  "around",
  "trace",
  "sql",
  "dashboard",
  "alerts",
  "indexes",
]);
const TEXTS = /** @type {const} */ (["table", "range", "text", "tab", "sql", "at", "row", "rule"]);

/** @returns {State} */
export function current() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  /** @param {string} name */
  const text = (name) => parameters.get(name) ?? "";
  /** @param {string} prefix */
  const filters = (prefix) =>
    [...parameters]
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, value]) => ({
        field: name.slice(prefix.length),
        value,
        not: prefix === "not.",
      }));
  return {
    view: VIEWS.find((view) => view === text("view")) ?? "search",
    table: text("table"),
    range: text("range"),
    text: text("text"),
    filters: [...filters("is."), ...filters("not.")],
    columns: parameters.getAll("column"),
    live: parameters.has("live"),
    oldest: parameters.has("oldest") && !parameters.has("live"),
    tab: parameters.has("live") ? "" : text("tab"),
    spike: parameters.has("spike"),
    rule: text("rule"),
    sql: text("sql"),
    at: text("at"),
    row: text("row"),
    same: filters("same."),
  };
}

/**
 * The address of the present state with these changes.
 * @param {Partial<State>} changes
 */
export function href(changes) {
  const before = current();
  const state = { ...before, ...changes };
  state.spike = changes.spike ?? (before.spike && state.range === before.range);
  state.rule = state.view === "alerts" ? state.rule : "";
  if (state.view !== "around" && state.view !== "trace") {
    Object.assign(state, { at: "", row: "", same: [] });
  }
  const parameters = new URLSearchParams([
    ...(state.view === "search" ? [] : [["view", state.view]]),
    ...TEXTS.filter((name) => state[name]).map((name) => [name, state[name]]),
    ...state.filters.map(({ field, value, not }) => [`${not ? "not" : "is"}.${field}`, value]),
    ...state.same.map(({ field, value }) => [`same.${field}`, value]),
    ...state.columns.map((field) => ["column", field]),
    ...(state.spike ? [["spike", "1"]] : []),
    ...(state.live ? [["live", "1"]] : []),
    ...(state.oldest && !state.live ? [["oldest", "1"]] : []),
  ]);
  return `#${parameters}`.replaceAll("%3A", ":").replaceAll("%2F", "/");
}

/**
 * Shows another state, or the same one afresh.
 * @param {Partial<State>} changes
 */
export function go(changes) {
  const target = href(changes);
  if (target !== href({})) {
    history.pushState(null, "", target);
  }
  dispatchEvent(new Event("statechange"));
}

/**
 * Writes down what the page chose by itself, so that a copied link shows the same.
 * @param {Partial<State>} changes
 */
export function settle(changes) {
  history.replaceState(null, "", href(changes));
  dispatchEvent(new Event("statesettle"));
  return current();
}

/** @param {(asked: boolean) => void} listener */
export function watch(listener) {
  addEventListener("hashchange", () => listener(false));
  addEventListener("statechange", () => listener(true));
}

/**
 * The changes that lead to a search in a table. What belongs to another table is left behind.
 * @param {string} table
 * @param {Filter[]} added
 * @returns {Partial<State>}
 */
export function searchIn(table, ...added) {
  const state = current();
  const kept = state.table === table ? state : { filters: [], columns: [], text: "" };
  const others = kept.filters.filter(
    (old) => !added.some(({ field, value }) => field === old.field && value === old.value),
  );
  const filters = [...others, ...added];
  return { view: "search", table, filters, columns: kept.columns, text: kept.text };
}
