// The buttons that save what a view shows, and make an alert rule of it.

import { h, icon, problem } from "../core/dom.js";
import { go } from "../core/state.js";

/** @import { State } from "../core/state.js" */

const SAVED_MILLIS = 2000;

/**
 * @param {"search" | "sql"} kind
 * @param {() => Partial<State>} typed what the view holds and the address may not yet
 * @param {HTMLElement} notices
 */
export function keepButtons(kind, typed, notices) {
  const label = h("span", {}, "Save");
  const save = async () => {
    const { askToSave, currentSearch } = await import("./saved.js");
    const { sql, text } = typed();
    await askToSave(kind === "sql" ? { sql } : { ...currentSearch(), search: text }, () => {
      label.textContent = "Saved";
      setTimeout(() => (label.textContent = "Save"), SAVED_MILLIS);
    });
  };
  return [
    h(
      "button",
      {
        type: "button",
        onclick: () => save().catch((error) => notices.replaceChildren(problem(error))),
      },
      icon("star"),
      label,
    ),
    h(
      "button",
      {
        type: "button",
        title: "Make an alert rule of this",
        onclick: () => go({ ...typed(), view: "alerts", rule: `+${kind}` }),
      },
      icon("bell"),
      "Alert",
    ),
  ];
}
