// Starts the page, and shows the view that the URL names.

import { h, problem } from "./core/dom.js";
import { readsExactly } from "./core/json.js";
import { current, watch } from "./core/state.js";
import { SearchView } from "./search/search-view.js";
import { SqlView } from "./sql/sql-view.js";
import { AroundView } from "./views/around-view.js";
import { Header } from "./views/header.js";
import { IndexesView } from "./views/indexes-view.js";
import { TraceView } from "./views/trace-view.js";

/** @import { State, ViewName } from "./core/state.js" */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(state: State, signal: AbortSignal, asked: boolean) => Promise<void>} show `asked` is
 *   false if the state came by a link or from the history, so that what is shown already may stay.
 */

/** @type {Record<ViewName, View>} */
const views = {
  search: new SearchView(),
  around: new AroundView(),
  trace: new TraceView(),
  sql: new SqlView(),
  indexes: new IndexesView(),
};
const header = new Header();
const failure = h("div", { class: "failure" });
let showing = new AbortController();

/** @param {boolean} asked */
async function show(asked) {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;
  const state = current();
  failure.replaceChildren();
  for (const [name, view] of Object.entries(views)) {
    view.element.hidden = name !== state.view;
  }
  try {
    await views[state.view].show(state, signal, asked);
  } catch (error) {
    if (!signal.aborted) {
      failure.replaceChildren(problem(error));
      views[state.view].element.hidden = true;
    }
  }
}

if (readsExactly) {
  const elements = Object.values(views).map((view) => view.element);
  document.body.append(header.element, h("main", {}, failure, elements));
  watch(show);
  show(true);
} else {
  document.body.append(
    problem("This browser would round 64-bit numbers, as it lacks JSON.rawJSON. Use a newer one."),
  );
}
