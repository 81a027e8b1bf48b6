// The caller's token, pasted or from a sign-in. It lasts as long as the tab and never enters the URL.

import { fill, h, problem } from "./dom.js";
import { loadSettings } from "./settings.js";

/** @import { Session } from "./sign-in.js" */

const KEY = "siglake.token";
const SESSION_KEY = "siglake.session";

const signIn = () => import("./sign-in.js");

/** @type {Promise<boolean> | undefined} */
let asking;

/** @type {Promise<void> | undefined} */
let renewing;

/** Why the last sign-in gave no token. */
let signInFailure = "";

export function token() {
  return sessionStorage.getItem(KEY) ?? "";
}

/** @returns {Session | null} */
function session() {
  return JSON.parse(sessionStorage.getItem(SESSION_KEY) ?? "null");
}

/** @param {Session} next */
function keep(next) {
  sessionStorage.setItem(KEY, next.token);
  sessionStorage.setItem(SESSION_KEY, JSON.stringify(next));
}

/** Completes a sign-in, if the browser has just come back from one. */
export async function resumeSignIn() {
  if (new URLSearchParams(location.search).has("state")) {
    await (await signIn()).finish().then(keep, (error) => (signInFailure = error.message));
  }
}

/** Renews a token that is near its end, once however many requests wait. */
export async function freshToken() {
  const present = session();
  if (present && present.renewAt <= Date.now()) {
    renewing ??= renew(present).finally(() => (renewing = undefined));
    await renewing;
  }
  return token();
}

/**
 * If that fails, the old token serves for as long as the server takes it.
 * @param {Session} present
 */
async function renew(present) {
  const flow = await signIn();
  const next = await flow
    .renew(present)
    .catch((error) =>
      error instanceof flow.Refusal ? { ...present, renewAt: Number.MAX_SAFE_INTEGER } : present,
    );
  // The user may have signed out meanwhile, or pasted another token.
  if (token() === present.token) {
    keep(next);
  }
}

export async function signOut() {
  const ended = session();
  sessionStorage.removeItem(KEY);
  sessionStorage.removeItem(SESSION_KEY);
  if (ended) {
    await (await signIn()).end(ended).catch(() => location.reload());
  } else {
    location.reload();
  }
}

/**
 * Asks once, however many requests wait for it.
 * @param {string} refusal why the last token was not taken, if there was one
 * @returns {Promise<boolean>} whether a token was given
 */
export function askForToken(refusal) {
  asking ??= loadSettings()
    .then(({ sign_in }) => ask(signInFailure || refusal, sign_in !== null))
    .finally(() => (asking = undefined));
  return asking;
}

/**
 * @param {string} refusal
 * @param {boolean} offersSignIn
 * @returns {Promise<boolean>}
 */
function ask(refusal, offersSignIn) {
  signInFailure = "";
  return new Promise((resolve) => {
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
        sessionStorage.removeItem(SESSION_KEY);
        sessionStorage.setItem(KEY, input.value.trim());
        dispatchEvent(new Event("tokenchange"));
      }
      dialog.remove();
      resolve(given);
    };
    const notice = h("div", { class: "notices" }, refusal && problem(refusal));
    const onclick = async () =>
      (await signIn()).begin().catch((error) => fill(notice, problem(error)));
    const title = offersSignIn ? "Sign in to Siglake" : "This server needs a token";
    const dialog = h(
      "dialog",
      { onclose, "aria-label": title },
      h(
        "form",
        { method: "dialog" },
        h("h1", {}, title),
        notice,
        offersSignIn && h("button", { type: "button", class: "primary", onclick }, "Sign in"),
        h(
          "p",
          { class: "quiet" },
          `${offersSignIn ? "Or paste a" : "A"} static token or a JWT. Only this tab keeps it.`,
        ),
        input,
        h("button", { class: offersSignIn ? undefined : "primary", value: "given" }, "Continue"),
      ),
    );
    document.body.appendChild(dialog).showModal();
  });
}
