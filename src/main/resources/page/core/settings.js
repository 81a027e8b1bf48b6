// What the server tells the page before it has a token.

/**
 * @typedef {object} SignIn
 * @property {string} issuer
 * @property {string} client_id
 * @property {string} scopes
 * @property {string} audience
 */

/** @returns {Promise<{sign_in: SignIn | null, ingest_port: number | null}>} */
export async function loadSettings() {
  return (await fetch("page/settings.json")).json();
}
