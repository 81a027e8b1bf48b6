// Signs in with OpenID Connect, as a public client: by an authorization code with PKCE.

import { loadSettings } from "./settings.js";

/**
 * @typedef {object} Session
 * @property {string} token
 * @property {number} renewAt by this browser's clock
 * @property {string} [refreshToken]
 * @property {string} [idToken]
 */

const ATTEMPT_KEY = "siglake.sign-in";
const TIMEOUT_MILLIS = 10_000;

/** The share of a token's life after which it is renewed. */
const RENEW_AFTER = 0.75;

/** The issuer has answered, and will not give a token. */
export class Refusal extends Error {}

/** Leaves for the issuer's page. */
export async function begin() {
  if (!isSecureContext) {
    throw new Error("A browser can sign in only over HTTPS, or on localhost.");
  }
  const { client, endpoints } = await discover();
  const [verifier, state] = [randomText(), randomText()];
  const challenge = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier));
  sessionStorage.setItem(ATTEMPT_KEY, JSON.stringify({ verifier, state, hash: location.hash }));
  leaveFor(endpoints.authorization_endpoint, {
    response_type: "code",
    client_id: client.client_id,
    redirect_uri: ownAddress(),
    scope: client.scopes,
    audience: client.audience,
    state,
    code_challenge: base64Url(new Uint8Array(challenge)),
    code_challenge_method: "S256",
  });
}

/**
 * Takes the issuer's answer out of the address, and goes back to the view that was left.
 * @returns {Promise<Session>}
 */
export async function finish() {
  const answer = new URLSearchParams(location.search);
  const attempt = JSON.parse(sessionStorage.getItem(ATTEMPT_KEY) ?? "null");
  sessionStorage.removeItem(ATTEMPT_KEY);
  history.replaceState(null, "", ownAddress() + (attempt?.hash ?? ""));
  if (answer.get("state") !== attempt?.state) {
    throw new Refusal("That sign-in was not begun in this tab. Sign in again.");
  }
  if (answer.has("error")) {
    throw refusal(Object.fromEntries(answer));
  }
  return redeem({
    grant_type: "authorization_code",
    code: answer.get("code") ?? "",
    redirect_uri: ownAddress(),
    code_verifier: attempt.verifier,
  });
}

/**
 * @param {Session} session
 * @returns {Promise<Session>}
 */
export async function renew({ refreshToken, idToken }) {
  if (!refreshToken) {
    throw new Refusal("The issuer gave nothing to renew the token with.");
  }
  const next = await redeem({ grant_type: "refresh_token", refresh_token: refreshToken });
  return {
    ...next,
    refreshToken: next.refreshToken ?? refreshToken,
    idToken: next.idToken ?? idToken,
  };
}

/**
 * Ends the session at the issuer too, or the next sign-in would ask nothing.
 * @param {Session} session
 */
export async function end({ idToken }) {
  const { client, endpoints } = await discover();
  if (endpoints.end_session_endpoint) {
    leaveFor(endpoints.end_session_endpoint, {
      client_id: client.client_id,
      post_logout_redirect_uri: ownAddress(),
      ...(idToken && { id_token_hint: idToken }),
    });
  } else {
    location.reload();
  }
}

/**
 * @param {Record<string, string>} grant
 * @returns {Promise<Session>}
 */
async function redeem(grant) {
  const { client, endpoints } = await discover();
  const body = new URLSearchParams({ ...grant, client_id: client.client_id });
  const answer = await ask(endpoints.token_endpoint, { method: "POST", body });
  if (!answer.access_token) {
    throw refusal(answer);
  }
  return {
    token: answer.access_token,
    renewAt: Date.now() + Number(answer.expires_in ?? 300) * 1000 * RENEW_AFTER,
    refreshToken: answer.refresh_token,
    idToken: answer.id_token,
  };
}

async function discover() {
  const client = (await loadSettings()).sign_in;
  if (!client) {
    throw new Refusal("This server signs nobody in.");
  }
  const address = `${client.issuer.replace(/\/$/, "")}/.well-known/openid-configuration`;
  const endpoints = await ask(address, {});
  if (endpoints.issuer !== client.issuer) {
    throw new Error(`${address} does not describe the issuer ${client.issuer}.`);
  }
  return { client, endpoints };
}

/**
 * @param {string} address
 * @param {RequestInit} request
 * @returns {Promise<Record<string, string>>}
 */
function ask(address, request) {
  return fetch(address, { ...request, signal: AbortSignal.timeout(TIMEOUT_MILLIS) })
    .then((response) => (response.status < 429 ? response.json() : Promise.reject()))
    .catch(() => {
      throw new Error(
        `The issuer does not answer, or does not allow calls from ${location.origin}.`,
      );
    });
}

/** @param {Record<string, string>} answer */
function refusal({ error, error_description }) {
  return new Refusal(`The issuer refused: ${error_description ?? error}`);
}

/**
 * @param {string} address
 * @param {Record<string, string>} parameters
 */
function leaveFor(address, parameters) {
  const url = new URL(address);
  Object.entries(parameters).forEach(([name, value]) => url.searchParams.set(name, value));
  location.assign(url);
}

const ownAddress = () => location.origin + location.pathname;

const randomText = () => base64Url(crypto.getRandomValues(new Uint8Array(32)));

/** @param {Uint8Array} bytes */
function base64Url(bytes) {
  return btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}
