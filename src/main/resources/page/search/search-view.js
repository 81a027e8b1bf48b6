// The first screen: a search, how its matches lie in time, and the newest of them.

import { ApiError, now, sql } from "../core/api.js";
import { busy, fill, h, icon, painted, pause, problem, warnings } from "../core/dom.js";
import { count, plural } from "../core/format.js";
import * as queries from "../core/queries.js";
import { current, go, href, settle } from "../core/state.js";
import { chooseTable, requireSource } from "../core/tables.js";
import { HOUR, MINUTE, bucketsOf, wholeBuckets } from "../core/time.js";
import { levelColumn, levelField } from "../logs/level.js";
import { marksFor } from "../logs/marks.js";
import { RowList, columnsFor } from "../logs/row-list.js";
import { rowsOf } from "../logs/row.js";
import { FieldList } from "./field-list.js";
import { Histogram } from "./histogram.js";
import { Live } from "./live.js";
import { Toolbar } from "./toolbar.js";
import { welcome } from "./welcome.js";

/** @import { State } from "../core/state.js" */
/** @import { Source } from "../core/tables.js" */
/** @import { Buckets } from "../core/time.js" */
/** @import { Layout } from "../logs/row-list.js" */
/** @import { Row } from "../logs/row.js" */

/**
 * One search at one moment.
 * @typedef {object} Search
 * @property {Source} source
 * @property {Buckets} buckets
 * @property {string[]} conditions
 * @property {boolean} oldest whether the list begins with the oldest row
 * @property {string} subject what stays the same from one round of the live tail to the next
 */

/** These are shown before the others are built. */
const SCREEN_ROWS = 60;

const PAGE_ROWS = 500;
const MAX_ROWS = 5000;
const LIVE_PAUSE_MILLIS = 2000;

/** The live tail counts the top values anew only once in so many rounds. */
const FIELD_ROUNDS = 5;

export class SearchView {
  #toolbar = new Toolbar();
  #fields = new FieldList();
  #histogram = new Histogram();
  #rows = new RowList();
  #notices = h("div", { class: "notices" });
  #foot = h("div", { class: "foot" });
  #scroller = h(
    "section",
    { class: "scroller", "aria-label": "Rows" },
    this.#rows.element,
    this.#foot,
  );
  #results = h(
    "div",
    { class: "results" },
    this.#fields.element,
    h("div", { class: "matches" }, this.#histogram.element, this.#scroller),
  );
  #welcome = h("div", { class: "scroller", hidden: true }, welcome());
  element = h(
    "div",
    { class: "view search" },
    this.#toolbar.element,
    this.#notices,
    this.#results,
    this.#welcome,
  );

  /** The address whose results are on the screen in full. */
  #shown = "";

  /** Ends what the results on the screen ask for later, such as more rows. */
  #followUps = new AbortController();

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   * @param {boolean} asked
   */
  async show(state, signal, asked) {
    if (!asked && href({ sql: "" }) === this.#shown) {
      return;
    }
    this.#shown = "";
    this.#followUps.abort();
    this.#followUps = new AbortController();
    this.#toolbar.show(state);
    fill(this.#notices);
    try {
      await this.#search(state, signal);
    } catch (error) {
      signal.throwIfAborted();
      this.#results.hidden = true;
      this.#reporter(signal)(error);
    }
  }

  /**
   * @param {State} asked
   * @param {AbortSignal} signal
   */
  async #search(asked, signal) {
    let found = await busy(this.element, signal, locate(asked, signal));
    while (!found) {
      this.#results.hidden = true;
      this.#welcome.hidden = false;
      await pause(LIVE_PAUSE_MILLIS, signal);
      found = document.hidden ? undefined : await locate(asked, signal);
    }
    const { source, range, buckets } = found;
    const state = settle({ table: source.name, range });
    this.#toolbar.show(state);
    this.#welcome.hidden = true;
    this.#results.hidden = false;
    const layout = {
      source,
      columns: columnsFor(source, state.columns),
      marks: marksFor(source, state.text),
    };
    if (state.live) {
      await this.#follow(state, buckets, layout, signal);
    } else {
      await this.#load(searchOf(source, state, buckets), layout, signal);
      signal.throwIfAborted();
      this.#shown = href({ sql: "" });
    }
  }

  /**
   * Puts each row that arrives at the top, but not while one is being read. It outlasts any failure.
   * @param {State} state
   * @param {Buckets} buckets
   * @param {Layout} layout
   * @param {AbortSignal} signal
   */
  async #follow(state, buckets, layout, signal) {
    const live = new Live(layout.source, state);
    /** @type {Row[] | undefined} */
    let rows;
    for (let round = 0; ; round++) {
      const held = rows !== undefined && (this.#rows.hasOpenRow() || this.#scroller.scrollTop > 0);
      this.#toolbar.holdLive(held);
      const search = searchOf(layout.source, state, bucketsOf(state.range) ?? buckets);
      try {
        await live.start(signal);
        if (!rows) {
          rows = await this.#load(search, layout, signal);
        } else if (!held && !document.hidden) {
          const known = new Set(rows.map((row) => row.key));
          const fresh = (await live.next(signal)).filter(
            (row) => !known.has(row.key) && Date.parse(row.at) >= search.buckets.from,
          );
          rows = [...fresh, ...rows].slice(0, MAX_ROWS);
          this.#rows.show(layout, rows);
          fill(this.#foot, rows.length === 0 ? nothing() : liveEnding(rows.length));
          fill(
            this.#notices,
            warnings(
              live.skipped > 0
                ? [
                    `${plural(live.skipped, "row")} came too fast to be shown. Stop Live to see them.`,
                  ]
                : [],
            ),
          );
          await this.#histogram.load(search, signal);
          await this.#describe(
            search,
            rows,
            round % FIELD_ROUNDS === 0 && !this.#fields.element.matches(":hover, :focus-within"),
            signal,
          );
        }
      } catch (error) {
        this.#reporter(signal)(error);
      }
      await pause(LIVE_PAUSE_MILLIS, signal);
    }
  }

  /**
   * @param {Search} search
   * @param {Layout} layout
   * @param {AbortSignal} signal
   */
  async #load(search, layout, signal) {
    const [rows] = await busy(
      this.element,
      signal,
      Promise.all([
        busy(this.#scroller, signal, this.#loadRows(search, layout, [], 0, signal)),
        busy(this.#histogram.element, signal, this.#histogram.load(search, signal)),
      ]),
    );
    await this.#describe(search, rows, true, signal);
    return rows;
  }

  /**
   * Colours the histogram, and perhaps lists the fields anew.
   * @param {Search} search
   * @param {Row[]} rows
   * @param {boolean} withFields
   * @param {AbortSignal} signal
   */
  async #describe(search, rows, withFields, signal) {
    const level = rows.map(levelField).find(Boolean)?.id;
    if (withFields) {
      this.#fields.show(search, { rows: rows.slice(0, PAGE_ROWS), level }, this.#followUps.signal);
    }
    await this.#histogram
      .loadLevels(search, levelColumn(rows), signal)
      .catch(this.#reporter(signal));
  }

  /**
   * @param {Search} search
   * @param {Layout} layout
   * @param {Row[]} shown in the order of the list; the next page goes on from the last
   * @param {number} passed how many rows before those have left the list
   * @param {AbortSignal} signal
   */
  async #loadRows(search, layout, shown, passed, signal) {
    const { source, conditions, oldest } = search;
    const direction = oldest ? "ASC" : "DESC";
    // The last row is included, since one in another table may be its equal.
    const start = shown
      .slice(-1)
      .map((last) => queries.beside(source, oldest ? ">=" : "<=", last.place));
    const limit = PAGE_ROWS + start.length;
    const answer = await sql(
      queries.rows(source, [...conditions, ...start], limit, direction),
      signal,
    );
    const keys = new Set(shown.map((row) => row.key));
    const further = rowsOf(source, answer).filter((row) => !keys.has(row.key));
    const all = [...shown, ...(oldest ? further : further.reverse())];
    const rows = all.slice(-MAX_ROWS);
    const gone = passed + all.length - rows.length;
    if (!this.#rows.has(layout)) {
      this.#rows.show(layout, rows.slice(0, SCREEN_ROWS));
      this.#scroller.scrollTop = 0;
      await painted(signal);
    }
    this.#rows.show(layout, rows);
    const cut =
      gone > 0
        ? [`The list holds ${count(MAX_ROWS)} rows, so it now begins with row ${count(gone + 1)}.`]
        : [];
    fill(this.#notices, warnings([...source.warnings, ...answer.cost.warnings, ...cut]));
    const query = queries.plainRows(
      source,
      conditions,
      Math.max(gone + rows.length, PAGE_ROWS),
      direction,
    );
    this.#histogram.setLinks([
      h(
        "a",
        { href: href({ oldest: !oldest, live: false }) },
        oldest ? "Newest first" : "Oldest first",
      ),
      h("a", { href: href({ view: "sql", sql: query }) }, "Open in SQL"),
    ]);
    const more = () => {
      const { signal } = this.#followUps;
      busy(this.#foot, signal, this.#loadRows(search, layout, rows, gone, signal)).catch(
        this.#reporter(signal),
      );
    };
    const beyond = oldest ? "newer" : "older";
    const end =
      answer.rows.length < limit
        ? h("p", {}, `No ${beyond} rows match in this range.`)
        : current().live
          ? liveEnding(rows.length)
          : h("button", { onclick: more }, `Show ${beyond} rows`);
    fill(this.#foot, rows.length === 0 ? nothing() : end);
    return rows;
  }

  /**
   * Shows the failure of work that has not been superseded.
   * @param {AbortSignal} signal
   */
  #reporter(signal) {
    return (/** @type {unknown} */ error) => {
      // The place is one in SQL that the user has not seen.
      const hasPlace = error instanceof ApiError && error.line !== undefined;
      if (!signal.aborted) {
        fill(this.#notices, problem(hasPlace ? error.message.replace(/^[^:]*: /, "") : error));
      }
    };
  }
}

/**
 * Fills in the table and the range that a state leaves open, with ones that hold data. Gives
 * nothing if no table does.
 * @param {State} state
 * @param {AbortSignal} signal
 * @returns {Promise<{source: Source, range: string, buckets: Buckets} | undefined>}
 */
async function locate(state, signal) {
  const name = state.table || (await chooseTable(signal));
  if (!name) {
    return undefined;
  }
  const source = await requireSource(name, signal);
  const given = bucketsOf(state.range);
  if (given) {
    return { source, range: state.range, buckets: given };
  }
  const { oldest, newest } = (await sql(queries.timeBounds(source), signal)).rows[0];
  if (oldest === null) {
    const buckets = wholeBuckets({ from: now() - HOUR, to: now() });
    return (await chooseTable(signal)) ? { source, range: "all", buckets } : undefined;
  }
  const all = { from: Date.parse(String(oldest)), to: Date.parse(String(newest)) };
  const isCurrent = all.to > now() - HOUR / 2 && all.to < now() + MINUTE;
  const range = state.range !== "all" && isCurrent ? "1h" : "all";
  return { source, range, buckets: bucketsOf(range) ?? wholeBuckets(all) };
}

/**
 * @param {Source} source
 * @param {State} state
 * @param {Buckets} buckets
 * @returns {Search}
 */
function searchOf(source, state, buckets) {
  const conditions = [
    ...queries.within(source, buckets),
    ...queries.searching(state.text),
    ...queries.filtering(source, state.filters),
  ];
  return { source, buckets, conditions, oldest: state.oldest, subject: href(state) };
}

function nothing() {
  return h(
    "div",
    { class: "empty" },
    h("h2", {}, "No rows match"),
    h("p", {}, "A search finds whole words. For a part of one, add a star: conn* or *Exception"),
    href({ range: "all" }) !== href({}) &&
      h(
        "button",
        { onclick: () => go({ range: "all", live: false }) },
        icon("clock"),
        "Search all time",
      ),
  );
}

/** @param {number} shown */
function liveEnding(shown) {
  return h("p", {}, `These are the latest ${plural(shown, "row")}. Stop Live to go further back.`);
}
