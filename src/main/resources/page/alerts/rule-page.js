// One rule: its form, what it would have done, and what it has done.

import { get, post, put, remove } from "../core/api.js";
import { dialog } from "../core/dialog.js";
import { busy, fill, h, icon, problem, warnings } from "../core/dom.js";
import { measure, plural } from "../core/format.js";
import { approximate } from "../core/json.js";
import { go, href } from "../core/state.js";
import { SECOND, spanLabel } from "../core/time.js";
import { trend } from "../core/trend.js";
import { ruleForm } from "./rule-form.js";
import { eventGrid, routeOf, stateBadge } from "./rule.js";

/** @import { AlertEvent, Rule, StoredRule } from "./rule.js" */

/** @typedef {{start: string, end: string, evaluations: number, values: [number, unknown][], events: AlertEvent[], truncated: boolean, warnings: string[]}} Preview */

const TREND_BARS = 120;

/**
 * @param {Rule & Partial<StoredRule>} rule
 * @param {AbortSignal} signal
 */
export function rulePage(rule, signal) {
  const { id = "", etag } = rule;
  const form = ruleForm(rule, id);
  const outcome = h("div", { class: "preview" });
  const status = h("div", { class: "history" });
  /** @param {Promise<unknown>} work */
  const attempt = (work) =>
    busy(outcome, signal, work).catch((error) => fill(outcome, problem(error)));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(put(routeOf(form.name.value), form.read(), etag).then(() => go({ rule: "" })));
  };
  const preview = () =>
    attempt(
      post(`${routeOf(id || "new")}/preview`, form.read(), signal).then((found) =>
        fill(outcome, previewOf(found)),
      ),
    );
  const askToDelete = () =>
    dialog(
      `Delete ${id}?`,
      [h("p", {}, "Its alerts resolve, and its history goes.")],
      "Delete",
      () => remove(routeOf(id), etag).then(() => go({ rule: "" })),
    );
  return {
    content: [
      h("a", { class: "back", href: href({ rule: "" }) }, icon("back"), "All rules"),
      h("h1", {}, id || "A new rule"),
      h(
        "form",
        // A preview is of the rule as it was.
        {
          class: "rule-form",
          onsubmit,
          oninput: (event) => event.target !== form.name && fill(outcome),
        },
        form.fields,
        h(
          "div",
          { class: "buttons" },
          h("button", { class: "primary" }, "Save the rule"),
          h("button", { type: "button", onclick: preview }, "Preview"),
          id && h("button", { type: "button", onclick: askToDelete }, "Delete"),
        ),
      ),
      outcome,
      status,
    ],
    refresh: async () => id && fill(status, await history(id, signal)),
  };
}

/** @param {Preview} preview */
function previewOf({ start, end, evaluations, values, events, truncated, warnings: doubts }) {
  const [from, to] = [start, end].map(Date.parse);
  const bars = Array.from({ length: Math.min(TREND_BARS, evaluations) }, () => 0);
  for (const [seconds, value] of values) {
    const bar = Math.round(((seconds * SECOND - from) / (to - from || 1)) * (bars.length - 1));
    bars[bar] = Math.max(bars[bar], approximate(value));
  }
  const firings = events.filter((event) => event.status === "firing").length;
  const verdict =
    firings === 0
      ? "would not have fired"
      : `would have fired ${truncated ? "at least " : ""}${plural(firings, "time")}`;
  return [
    h("h2", {}, `In ${spanLabel({ from, to })} it ${verdict}.`),
    ...warnings(doubts),
    values.length > 0 &&
      h(
        "p",
        { class: "quiet" },
        `Its greatest value was ${measure(Math.max(...values.map(([, value]) => approximate(value))))}.`,
      ),
    values.length > 0 && trend(bars, "Its greatest value over time"),
    events.length > 0 && eventGrid(events),
  ];
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
async function history(id, signal) {
  /** @type {[StoredRule, AlertEvent[]]} */
  const [{ status }, events] = await Promise.all([
    get(routeOf(id), signal),
    get(`${routeOf(id)}/history`, signal),
  ]);
  const present = status.alerts.map((alert) => ({
    ...alert,
    time: alert.fired_at ?? alert.active_at,
    status: alert.fired_at ? "firing" : "pending",
  }));
  return [
    h("h2", {}, "Now ", stateBadge(status)),
    ...warnings([...status.warnings, ...(status.delivery_error ? [status.delivery_error] : [])]),
    present.length > 0 && eventGrid(present),
    h("h2", {}, "History"),
    events.length > 0 ? eventGrid(events) : h("p", { class: "quiet" }, "It has not fired."),
  ];
}
