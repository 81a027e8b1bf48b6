// The caller's token, which lasts as long as the tab and never enters the URL.

import { h } from "./dom.js";

const KEY = "siglake.token";

/** @type {Promise<boolean> | undefined} */
let asking;

export function token() {
  return sessionStorage.getItem(KEY) ?? "";
}

export function forgetToken() {
  sessionStorage.removeItem(KEY);
}

/**
 * Asks once, however many requests wait for it.
 * @param {string} refusal why the last token was not taken, if there was one
 * @returns {Promise<boolean>} whether a token was given
 */
export function askForToken(refusal) {
  asking ??= new Promise((resolve) => {
    const input = h("input", {
      type: "password",
      required: true,
      pattern: "[ -~]+",
      autocomplete: "off",
      "aria-label": "Token",
    });
    const onclose = () => {
      const given = dialog.returnValue === "given";
      if (given) {
        sessionStorage.setItem(KEY, input.value.trim());
        dispatchEvent(new Event("tokenchange"));
      }
      dialog.remove();
      asking = undefined;
      resolve(given);
    };
    const dialog = h(
      "dialog",
      { onclose, "aria-label": "This server needs a token" },
      h(
        "form",
        { method: "dialog" },
        h("h1", {}, "This server needs a token"),
        h("p", { class: "quiet" }, "A static token or a JWT. Only this tab keeps it."),
        refusal && h("p", { class: "notice error", role: "alert" }, refusal),
        input,
        h("button", { class: "primary", value: "given" }, "Continue"),
      ),
    );
    document.body.appendChild(dialog).showModal();
  });
  return asking;
}
