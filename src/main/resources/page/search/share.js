// A link to what is on the screen.

import { h, icon } from "../core/dom.js";
import { menu } from "../core/menu.js";
import { current, href } from "../core/state.js";
import { fixedSpan, rangeOf } from "../core/time.js";

/** @import { Span } from "../core/time.js" */

/** @param {() => Span | undefined} shown the times of the results */
export function share(shown) {
  const button = h("button", { type: "button" }, icon("link"), "Link");
  return [button, menu(button, () => content(shown()))];
}

/** @param {Span | undefined} span */
function content(span) {
  /** @type {HTMLInputElement} */
  const address = h("input", {
    readonly: true,
    autofocus: true,
    "aria-label": "Link",
    onfocus: () => address.select(),
  });
  const fixed = h("input", { type: "checkbox", checked: true, onchange: () => update() });
  /** @type {HTMLButtonElement} */
  const copy = h("button", {
    type: "button",
    onclick: () =>
      navigator.clipboard.writeText(address.value).then(() => (copy.textContent = "Copied")),
  });
  const movable = span && !fixedSpan(current().range);
  const update = () => {
    const changes = movable && fixed.checked ? { range: rangeOf(span), live: false } : {};
    address.value = new URL(href(changes), location.href).href;
    copy.textContent = "Copy";
  };
  update();
  return h(
    "div",
    { class: "share" },
    address,
    movable && h("label", { class: "check" }, fixed, "Fix the times"),
    // Browsers offer the clipboard only under TLS and on localhost.
    isSecureContext && copy,
  );
}
