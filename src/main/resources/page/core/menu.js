// A panel that opens under its button.

import { h } from "./dom.js";
import { arrowKeys } from "./keys.js";

const MARGIN = 8;

/**
 * @param {HTMLButtonElement} button
 * @param {() => HTMLElement} content built at each opening
 * @returns {HTMLElement} the panel, which belongs right after the button
 */
export function menu(button, content) {
  const panel = h("div", { class: "menu", popover: true, onkeydown: arrowKeys("input, button") });
  button.popoverTargetElement = panel;
  panel.addEventListener("beforetoggle", (event) => {
    if (event.newState === "open") {
      panel.replaceChildren(content());
      const { left, bottom } = button.getBoundingClientRect();
      panel.style.top = `${bottom + MARGIN / 2}px`;
      panel.style.left = `min(${left}px, 100vw - var(--width) - ${MARGIN}px)`;
    }
  });
  return panel;
}
