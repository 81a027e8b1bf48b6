// Starts the page, and shows the view that the URL names.

import { h, problem } from "./core/dom.js";
import { readsExactly } from "./core/json.js";
import { current, watch } from "./core/state.js";
import { resumeSignIn } from "./core/token.js";
import { SearchView } from "./search/search-view.js";
import { Header } from "./views/header.js";

/** @import { State, ViewName } from "./core/state.js" */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(state: State, signal: AbortSignal, asked: boolean) => Promise<void>} show `asked` is
 *   false if the state came by a link or from the history, so that what is shown already may stay.
 */

/**
 * The first screen does not wait for the files of the other views.
 * @type {Record<ViewName, () => Promise<View>>}
 */
const MAKERS = {
  search: async () => new SearchView(),
  around: async () => new (await import("./views/around-view.js")).AroundView(),
  trace: async () => new (await import("./views/trace-view.js")).TraceView(),
  sql: async () => new (await import("./sql/sql-view.js")).SqlView(),
  dashboard: async () => new (await import("./saved/dashboard-view.js")).DashboardView(),
  alerts: async () => new (await import("./alerts/alerts-view.js")).AlertsView(),
  indexes: async () => new (await import("./indexes/indexes-view.js")).IndexesView(),
};

/** @type {Map<ViewName, View>} */
const views = new Map();
const failure = h("div", { class: "failure" });
const main = h("main", {}, failure);
let showing = new AbortController();

/** @param {boolean} asked */
async function show(asked) {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  const state = current();
  failure.replaceChildren();
  try {
    const view = views.get(state.view) ?? (await MAKERS[state.view]());
    signal.throwIfAborted();
    views.set(state.view, view);
    if (!view.element.isConnected) {
      main.append(view.element);
    }
    hideAllBut(view);
    await view.show(state, signal, asked);
  } catch (error) {
    if (!signal.aborted) {
      failure.replaceChildren(problem(error));
      hideAllBut(undefined);
    }
  }
}

/** @param {View | undefined} shown */
function hideAllBut(shown) {
  views.forEach((view) => (view.element.hidden = view !== shown));
}

if (readsExactly) {
  await resumeSignIn();
  document.body.append(new Header().element, main);
  watch(show);
  show(true);
} else {
  document.body.append(
    problem("This browser would round 64-bit numbers, as it lacks JSON.rawJSON. Use a newer one."),
  );
}
