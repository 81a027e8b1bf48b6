// The pinned searches and queries over one range of time, and the list of all that are saved.

import { put, remove } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { busy, fill, h, iconButton, problem, repeat } from "../core/dom.js";
import { grid } from "../core/grid.js";
import { go, href, settle } from "../core/state.js";
import { line } from "../core/text.js";
import { MINUTE, bucketsOf } from "../core/time.js";
import { RangePicker } from "../search/range-picker.js";
import { Panel } from "./panel.js";
import { loadSaved, routeOf, stateOf } from "./saved.js";

/** @import { State } from "../core/state.js" */
/** @import { Saved } from "./saved.js" */

export class DashboardView {
  #range = new RangePicker(go);
  #notices = h("div", { class: "notices" });
  #board = h("div", { class: "panels" });
  #list = h("div", { class: "saved" });
  element = h(
    "div",
    { class: "view dashboard" },
    h(
      "div",
      { class: "toolbar heading" },
      h("h1", {}, "Dashboard"),
      this.#range.element,
      h("button", { onclick: () => go({}) }, "Refresh"),
    ),
    this.#notices,
    h("div", { class: "scroller" }, this.#board, this.#list),
  );

  /** @type {Map<string, Panel>} */
  #panels = new Map();

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  show(state, signal) {
    const { range } = settle({ range: state.range || "1h" });
    this.#range.show(range);
    return repeat(MINUTE, signal, this.#notices, () =>
      busy(this.element, signal, this.#load(range, signal)),
    );
  }

  /**
   * @param {string} range
   * @param {AbortSignal} signal
   */
  async #load(range, signal) {
    const all = await loadSaved(signal);
    const pinned = all.filter((saved) => saved.pinned);
    this.#panels = new Map(pinned.map(({ id }) => [id, this.#panels.get(id) ?? new Panel()]));
    fill(
      this.#board,
      [...this.#panels.values()].map((panel) => panel.element),
    );
    fill(
      this.#list,
      h("h2", {}, "Saved searches and queries"),
      all.length === 0
        ? h(
            "p",
            { class: "quiet" },
            "There are none yet. Press Save in Search or SQL, and pin what should show here.",
          )
        : grid(
            ["Name", "What it asks", "Saved by", ""],
            all.map((saved) => this.#cells(saved)),
          ),
    );
    const buckets = bucketsOf(range);
    // One after another, or a large dashboard would fill its tenant's queue.
    for (const saved of pinned) {
      await this.#panels.get(saved.id)?.show(saved, buckets, signal);
    }
  }

  /** @param {Saved} saved */
  #cells(saved) {
    const pin = () =>
      put(routeOf(saved), { ...saved, pinned: !saved.pinned }, saved.etag).then(
        () => go({}),
        (error) => fill(this.#notices, problem(error)),
      );
    const askToDelete = () =>
      dialog("Delete it for everybody?", [h("p", {}, line(saved.name))], "Delete", () =>
        remove(routeOf(saved), saved.etag).then(() => go({})),
      );
    const filters = saved.filters?.length ? ", with filters" : "";
    return [
      h("a", { href: href(stateOf(saved)) }, line(saved.name)),
      h(
        "code",
        { class: "excerpt" },
        line(saved.sql ?? `${saved.index}: ${saved.search || "all rows"}${filters}`),
      ),
      line(saved.author),
      h(
        "span",
        { class: "buttons" },
        h(
          "button",
          {
            class: "plain",
            "aria-label": `${saved.pinned ? "Unpin" : "Pin"} ${saved.name}`,
            onclick: pin,
          },
          saved.pinned ? "Unpin" : "Pin",
        ),
        iconButton("close", `Delete ${saved.name}`, askToDelete),
      ),
    ];
  }
}
