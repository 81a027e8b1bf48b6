// Chooses what stands under the histogram, shows it unless it is the rows, and has the rows' links.

import { busy, fill, h, problem } from "../core/dom.js";
import * as queries from "../core/queries.js";
import { href } from "../core/state.js";

/** @import { Leaf } from "../core/dom.js" */
/** @import { State } from "../core/state.js" */
/** @import { Search } from "./search.js" */

/** @typedef {() => Promise<(search: Search, signal: AbortSignal) => Promise<Leaf[]>>} Loader */

/** @type {{name: string, label: string, loader?: Loader}[]} */
const TABS = [
  { name: "", label: "Rows" },
  {
    name: "patterns",
    label: "Patterns",
    loader: async () => (await import("../patterns/pattern-list.js")).patternList,
  },
  {
    name: "changes",
    label: "What changed",
    loader: async () => (await import("../patterns/changes.js")).changeList,
  },
];

/** @type {Loader} */
const BRIEF = async () => (await import("../patterns/changes.js")).briefChanges;

export class Tabs {
  #links = h("span", { class: "links" });
  element = h("div", { class: "tabs" });
  content = h("section");
  showsRows = true;

  /** @type {Loader | undefined} */
  #loader;

  /** @param {State} state */
  show(state) {
    const chosen = TABS.find((tab) => tab.name === state.tab) ?? TABS[0];
    this.showsRows = !chosen.loader;
    this.#loader = chosen.loader ?? (state.spike ? BRIEF : undefined);
    fill(
      this.element,
      TABS.map((tab) =>
        h(
          "a",
          {
            href: href({ tab: tab.name, live: state.live && !tab.loader }),
            "aria-current": tab === chosen && "page",
          },
          tab.label,
        ),
      ),
      fill(this.#links),
    );
    fill(this.content).className = this.showsRows ? "spike" : "scroller";
  }

  /**
   * @param {Search} search
   * @param {AbortSignal} signal
   */
  async load(search, signal) {
    const loading = this.#loader?.().then((list) => list(search, signal));
    if (loading) {
      fill(this.content, h("p", { class: "foot" }, "Reading a sample of the rows…"));
      const content = await busy(this.content, signal, loading).catch((error) =>
        h("div", { class: "notices" }, problem(error)),
      );
      signal.throwIfAborted();
      fill(this.content, content);
    }
  }

  /**
   * Offers the very rows that are on the screen, whose times are fixed, in other forms.
   * @param {Search} search
   * @param {number} limit
   * @param {(error: unknown) => void} report
   * @param {AbortSignal} signal
   */
  offer({ source, conditions, oldest }, limit, report, signal) {
    const direction = oldest ? "ASC" : "DESC";
    const download = async () => {
      const { downloadCsv } = await import("../core/download.js");
      await downloadCsv(queries.plainRows(source, conditions, direction), signal);
    };
    /** @type {HTMLButtonElement} */
    const csv = h(
      "button",
      {
        class: "plain",
        title: "Download all matching rows",
        onclick: () => busy(csv, signal, download()).catch(report),
      },
      "CSV",
    );
    fill(
      this.#links,
      this.showsRows &&
        h(
          "a",
          { href: href({ oldest: !oldest, live: false }) },
          oldest ? "Newest first" : "Oldest first",
        ),
      h(
        "a",
        {
          href: href({ view: "sql", sql: queries.plainRows(source, conditions, direction, limit) }),
        },
        "Open in SQL",
      ),
      csv,
    );
  }
}
