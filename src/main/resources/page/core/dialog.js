// A form in a dialog, which stays open until its work has succeeded.

import { fill, h, problem } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} title
 * @param {Child[]} content
 * @param {string | HTMLButtonElement} action the button that does the work, or its label
 * @param {() => Promise<unknown>} work
 */
export function dialog(title, content, action, work) {
  const button = typeof action === "string" ? h("button", { class: "primary" }, action) : action;
  const notice = h("div", { class: "notices" });
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    button.disabled = true;
    await work().then(
      () => element.close(),
      (error) => fill(notice, problem(error)),
    );
    button.disabled = false;
  };
  const cancel = h("button", { type: "button", onclick: () => element.close() }, "Cancel");
  /** @type {HTMLDialogElement} */
  const element = h(
    "dialog",
    { "aria-label": title, onclose: () => element.remove() },
    h(
      "form",
      { onsubmit },
      h("h1", {}, title),
      ...content,
      notice,
      h("div", { class: "buttons" }, cancel, button),
    ),
  );
  document.body.appendChild(element).showModal();
}

/**
 * @param {string} name
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function labelled(name, control, hint) {
  control.ariaLabel = name;
  return h(
    "label",
    { class: "labelled" },
    h("span", {}, name),
    control,
    hint && h("small", { class: "quiet" }, hint),
  );
}
