// The top of a view that leads on from a row.

import { h, icon } from "../core/dom.js";
import { href } from "../core/state.js";

/** @import { Child } from "../core/dom.js" */
/** @import { State } from "../core/state.js" */

/**
 * @param {string} title
 * @param {Child[]} details
 */
export function heading(title, ...details) {
  return h(
    "div",
    { class: "toolbar heading" },
    h("a", { class: "button", href: href({ view: "search" }) }, icon("back"), "Back to the search"),
    h("h1", {}, title),
    ...details,
  );
}

/**
 * The time of the row that a state leads on from.
 * @param {State} state
 */
export function timeOfRow({ at }) {
  const time = Date.parse(at);
  if (Number.isNaN(time)) {
    throw new Error("This link is incomplete: it does not say which row it is about.");
  }
  return time;
}
