// Every table with its size and retention, and the rows that have not reached it.

import { get, post, sql } from "../core/api.js";
import { busy, fill, h, problem, repeat, warnings } from "../core/dom.js";
import { bytes, count, duration, plural } from "../core/format.js";
import * as queries from "../core/queries.js";
import { go, href } from "../core/state.js";
import { REJECTS, isSystem, loadLanes, loadTables, nameOf, requireSource } from "../core/tables.js";
import { SECOND } from "../core/time.js";
import { diskUse } from "./disk-use.js";
import { askForRetention } from "./retention.js";

/** @import { Filter, State } from "../core/state.js" */
/** @import { Lane, Table } from "../core/tables.js" */

const NUMBERS = ["Rows", "Size", "Files", "Retention", "Waiting", "Rejected"];
const REFRESH_MILLIS = 5000;

/**
 * What an administrator can do to a table.
 * @typedef {{create(name: string): unknown, setRetention(name: string): unknown}} Actions
 */

export class IndexesView {
  #notices = h("div", { class: "notices" });
  #failure = h("div", { class: "notices" });
  #tables = h("div", { class: "tables" });
  #disk = h("div", { class: "disk-use" });
  element = h(
    "div",
    { class: "view indexes" },
    this.#notices,
    h(
      "div",
      { class: "scroller" },
      h("div", { class: "sheet" }, h("h1", {}, "Indexes"), this.#failure, this.#tables, this.#disk),
    ),
  );

  /** What is on the screen, which stays as it is until it differs. */
  #shown = "";

  /**
   * @param {State} _state
   * @param {AbortSignal} signal
   */
  async show(_state, signal) {
    this.#shown = "";
    fill(this.#failure);
    const { scopes, indexes } = await busy(this.element, signal, get("caller", signal));
    /** @param {unknown} error */
    const report = (error) => fill(this.#failure, problem(error));
    /** @type {Actions | undefined} */
    const actions = scopes.includes("siglake:admin")
      ? {
          create: (name) => post("indexes", { index_id: name }, signal).then(() => go({}), report),
          setRetention: (name) => askForRetention(name, () => go({}), signal).catch(report),
        }
      : undefined;
    const head = h("div", { class: "sheet-head" }, h("h2", {}, "What uses the disk"));
    // On request only, as it lists every file.
    const measure = () =>
      busy(this.#disk, signal, diskUse(signal)).then((use) => fill(this.#disk, head, use), report);
    head.append(h("button", { onclick: measure }, "Measure"));
    fill(this.#disk, actions && !indexes && head);
    await repeat(REFRESH_MILLIS, signal, this.#notices, () => this.#load(actions, signal));
  }

  /**
   * @param {Actions | undefined} actions
   * @param {AbortSignal} signal
   */
  async #load(actions, signal) {
    /** @type {string[]} */
    const gaps = [];
    /** @param {string} what */
    const without = (what) => (/** @type {Error} */ error) => {
      gaps.push(`${what} cannot be shown. ${error.message}`);
      return [];
    };
    const tables = await loadTables(signal);
    const [lanes, rejects] = await Promise.all([
      loadLanes(signal).catch(without("Waiting rows")),
      // A token that is limited to some indexes has no system table.
      tables.some((table) => nameOf(table) === REJECTS)
        ? countRejects(signal).catch(without("Rejected documents"))
        : [],
    ]);
    signal.throwIfAborted();
    const found = JSON.stringify([tables, lanes, rejects, gaps]);
    if (found === this.#shown) {
      return;
    }
    this.#shown = found;
    const tableByName = new Map(tables.map((table) => [nameOf(table), table]));
    const laneByName = new Map(
      lanes.filter((lane) => lane.state !== "idle").map((lane) => [lane.index_id, lane]),
    );
    const rejectsByName = new Map(rejects);
    const names = [...new Set([...tableByName.keys(), ...laneByName.keys()])].sort(
      (a, b) => Number(isSystem(a)) - Number(isSystem(b)) || a.localeCompare(b),
    );
    /** @param {"rows" | "bytes"} what */
    const total = (what) => tables.reduce((sum, table) => sum + table.committed[what], 0);
    const grid = h(
      "table",
      { class: "grid sizes" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("th", {}, "Name"),
          NUMBERS.map((name) => h("th", { class: "number" }, name)),
        ),
      ),
      names.map((name) =>
        entry(actions, name, tableByName.get(name), laneByName.get(name), rejectsByName.get(name)),
      ),
    );
    fill(
      this.#tables,
      h(
        "p",
        { class: "quiet" },
        `${plural(total("rows"), "committed row")} in ${bytes(total("bytes"))}. Rows that wait are safe in the write-ahead log.`,
      ),
      warnings(gaps),
      h("div", { class: "card" }, grid),
    );
  }
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<[index: string, documents: number][]>}
 */
async function countRejects(signal) {
  const answer = await sql(
    queries.topValues(await requireSource(REJECTS, signal), [], "index_id"),
    signal,
  );
  return answer.rows.map((row) => [String(row.value), Number(row.n)]);
}

/**
 * @param {Actions | undefined} actions
 * @param {string} name
 * @param {Table} [table]
 * @param {Lane} [lane]
 * @param {number} [rejected]
 */
function entry(actions, name, table, lane, rejected) {
  const retention = table?.config.retention?.period_secs;
  const period = retention ? duration(retention * SECOND) : noPolicy();
  const cells = [
    table && count(table.committed.rows),
    table && bytes(table.committed.bytes),
    table && count(table.committed.files),
    table &&
      (actions
        ? h(
            "button",
            {
              "aria-label": `Set the retention of ${name}`,
              onclick: () => actions.setRetention(name),
            },
            period,
          )
        : period),
    lane &&
      `${plural(lane.pending_rows, "row")}, ${duration(Math.max(1, lane.oldest_age_seconds ?? 0) * SECOND)}`,
    rejected !== undefined &&
      h("a", { href: open(REJECTS, [{ field: "index_id", value: name }]) }, count(rejected)),
  ];
  return h(
    "tbody",
    { "data-index": name },
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        table ? h("a", { href: open(name, []) }, name) : name,
        isSystem(name) && h("span", { class: "badge" }, "system"),
        lane && lane.state !== "draining" && h("span", { class: "badge error" }, lane.state),
      ),
      cells.map((cell, position) =>
        h(
          "td",
          { class: "number", "data-label": NUMBERS[position] },
          cell || h("span", { class: "quiet" }, "–"),
        ),
      ),
    ),
    lane?.advice &&
      h(
        "tr",
        {},
        h(
          "td",
          { class: "advice", colspan: NUMBERS.length + 1 },
          actions && lane.state === "unresolved"
            ? [
                "No index or template has this name. ",
                h("button", { onclick: () => actions.create(name) }, `Create ${name}`),
              ]
            : lane.advice,
        ),
      ),
  );
}

/** The API does not tell the default, which with separate roles only the sweep knows. */
function noPolicy() {
  const title = "No policy of its own: only --default-retention and --max-stored-bytes apply";
  return h("span", { class: "quiet", title }, "default");
}

/**
 * @param {string} table
 * @param {Filter[]} filters
 */
function open(table, filters) {
  const range = filters.length > 0 ? "all" : "";
  return href({ view: "search", table, filters, range, text: "", columns: [], live: false });
}
