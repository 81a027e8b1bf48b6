// The alert rules with their states, or one of them.

import { get } from "../core/api.js";
import { busy, fill, h, repeat, warnings } from "../core/dom.js";
import { grid } from "../core/grid.js";
import { href } from "../core/state.js";
import { line } from "../core/text.js";
import { rulePage } from "./rule-page.js";
import { draftOf, routeOf, stateBadge } from "./rule.js";

/** @import { State } from "../core/state.js" */
/** @import { StoredRule } from "./rule.js" */

const REFRESH_MILLIS = 5000;

export class AlertsView {
  #notices = h("div", { class: "notices" });
  #sheet = h("div", { class: "sheet" });
  element = h(
    "div",
    { class: "view alerts" },
    this.#notices,
    h("div", { class: "scroller" }, this.#sheet),
  );

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async show(state, signal) {
    fill(this.#sheet);
    if (!state.rule) {
      return repeat(REFRESH_MILLIS, signal, this.#notices, () => this.#list(signal));
    }
    const loading = state.rule.startsWith("+")
      ? draftOf(state, signal)
      : get(routeOf(state.rule), signal);
    const { content, refresh } = rulePage(await busy(this.element, signal, loading), signal);
    signal.throwIfAborted();
    fill(this.#sheet, content);
    return repeat(REFRESH_MILLIS, signal, this.#notices, refresh);
  }

  /** @param {AbortSignal} signal */
  async #list(signal) {
    /** @type {StoredRule[]} */
    const rules = await get("alert-rules", signal);
    const gaps = rules.flatMap(({ status }) =>
      status.receivers.length === 0
        ? [
            "Alerts show only here: the server has neither --alertmanager-url nor --alert-webhook-url.",
          ]
        : status.delivery_error
          ? [`${status.delivery_error} Siglake keeps trying.`]
          : [],
    );
    fill(
      this.#sheet,
      h(
        "div",
        { class: "sheet-head" },
        h("h1", {}, "Alerts"),
        h("a", { class: "button", href: href({ rule: "+search" }) }, "New rule"),
      ),
      warnings(gaps),
      rules.length === 0
        ? h(
            "p",
            { class: "quiet" },
            "There are no rules yet. Press Alert in Search or SQL to make one of what is there.",
          )
        : grid(
            ["Rule", "State", "Query", "Every", "Author"],
            rules.map((rule) => [
              h("a", { href: href({ rule: rule.id }) }, rule.id),
              stateBadge(rule.status),
              h("code", { class: "excerpt" }, line(rule.search ?? rule.sql ?? rule.logql ?? "")),
              rule.every,
              line(rule.author),
            ]),
          ),
    );
  }
}
