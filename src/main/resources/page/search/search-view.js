// The first screen: a search, how its matches lie in time, and the newest of them.

import { ApiError, sql } from "../core/api.js";
import { busy, fill, h, painted, pause, problem, warnings } from "../core/dom.js";
import { count, plural } from "../core/format.js";
import * as queries from "../core/queries.js";
import { current, href, settle } from "../core/state.js";
import { bucketsOf } from "../core/time.js";
import { levelColumn, levelField } from "../logs/level.js";
import { marksFor } from "../logs/marks.js";
import { RowList, columnsFor } from "../logs/row-list.js";
import { rowsOf } from "../logs/row.js";
import { FieldList } from "./field-list.js";
import { Histogram } from "./histogram.js";
import { Live } from "./live.js";
import { noRows } from "./no-rows.js";
import { locate, searchOf } from "./search.js";
import { Tabs } from "./tabs.js";
import { Toolbar } from "./toolbar.js";
import { Welcome } from "./welcome.js";

/** @import { State } from "../core/state.js" */
/** @import { Buckets } from "../core/time.js" */
/** @import { Layout } from "../logs/row-list.js" */
/** @import { Row } from "../logs/row.js" */
/** @import { Search } from "./search.js" */

/** These are shown before the others are built. */
const SCREEN_ROWS = 60;

const PAGE_ROWS = 500;
const MAX_ROWS = 5000;
const LIVE_PAUSE_MILLIS = 2000;

/** The live tail counts the top values anew only once in so many rounds. */
const FIELD_ROUNDS = 5;

export class SearchView {
  /** @type {Buckets | undefined} */
  #times;

  #notices = h("div", { class: "notices" });
  #toolbar = new Toolbar(() => this.#times, this.#notices);
  #tabs = new Tabs();
  #fields = new FieldList();
  #histogram = new Histogram();
  #rows = new RowList();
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
    h(
      "div",
      { class: "matches" },
      this.#histogram.element,
      this.#tabs.element,
      this.#tabs.content,
      this.#scroller,
    ),
  );
  #welcome = new Welcome();
  element = h(
    "div",
    { class: "view search" },
    this.#toolbar.element,
    this.#notices,
    this.#results,
    this.#welcome.element,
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
    if (!found) {
      this.#results.hidden = true;
      found = await this.#welcome.until(() => locate(asked, signal), signal);
    }
    const { source, range, buckets } = found;
    const state = settle({ table: source.name, range });
    this.#toolbar.show(state);
    this.#welcome.element.hidden = true;
    this.#tabs.show(state);
    this.#scroller.hidden = !this.#tabs.showsRows;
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
    const live = new Live(searchOf(layout.source, state, buckets));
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
          if (rows.length > 0) {
            fill(this.#foot, liveEnding(rows.length));
          }
          this.#times = search.buckets;
          this.#tabs.offer(
            search,
            Math.max(rows.length, PAGE_ROWS),
            this.#reporter(signal),
            signal,
          );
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
    this.#times = search.buckets;
    const [rows] = await busy(
      this.element,
      signal,
      Promise.all([
        busy(this.#scroller, signal, this.#loadRows(search, layout, [], 0, signal)),
        busy(this.#histogram.element, signal, this.#histogram.load(search, signal)),
      ]),
    );
    await Promise.all([
      this.#tabs.load(search, signal),
      this.#describe(search, rows, true, signal),
    ]);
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
    this.#tabs.offer(
      search,
      Math.max(gone + rows.length, PAGE_ROWS),
      this.#reporter(signal),
      this.#followUps.signal,
    );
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
    fill(this.#foot, rows.length === 0 ? noRows(search, signal) : end);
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

/** @param {number} shown */
function liveEnding(shown) {
  return h("p", {}, `These are the latest ${plural(shown, "row")}. Stop Live to go further back.`);
}
