// Calls to the public API of the query port.

import { parse } from "./json.js";
import { askForToken, freshToken, token } from "./token.js";

/**
 * @typedef {object} Cost
 * @property {unknown} estimated_bytes_scanned
 * @property {unknown} estimated_rows_processed
 * @property {number} files_considered
 * @property {number} files_to_scan
 * @property {string} complexity_class
 * @property {string[]} warnings
 */

/**
 * @typedef {object} Answer
 * @property {string[]} columns
 * @property {Record<string, unknown>[]} rows
 * @property {boolean} truncated
 * @property {Cost} cost
 * @property {{rows_scanned: number, bytes_scanned: number, served_by: string}} stats
 */

/** The Date header has whole seconds, and has been under way. */
const CLOCK_TOLERANCE_MILLIS = 5000;

let clockError = 0;

/** Whether the page has been given anything, which under another token may be of another tenant. */
let answered = false;

export class ApiError extends Error {
  /** @param {{error: string, line?: number, column?: number}} body */
  constructor(body) {
    super(body.error);
    this.line = body.line;
    this.column = body.column;
  }
}

/** The time by the server's clock: a browser that is behind would miss the newest rows. */
export function now() {
  return Date.now() + clockError;
}

/**
 * @param {string} route
 * @param {AbortSignal} [signal]
 * @param {Record<string, string>} [parameters]
 */
export async function get(route, signal, parameters) {
  return (
    await getTagged(parameters ? `${route}?${new URLSearchParams(parameters)}` : route, signal)
  ).body;
}

/**
 * @param {string} route
 * @param {AbortSignal} [signal]
 */
export async function getTagged(route, signal) {
  const response = await call(route, { signal, cache: "no-store" });
  const body = parse(await response.text());
  signal?.throwIfAborted();
  return { body, etag: response.headers.get("ETag") ?? undefined };
}

/**
 * Stores something, unless somebody else has meanwhile.
 * @param {string} route
 * @param {object} body
 * @param {string | undefined} etag of what it replaces, or nothing if it is new
 */
export function put(route, body, etag) {
  /** @type {Record<string, string>} */
  const headers = etag ? { "If-Match": etag } : { "If-None-Match": "*" };
  return call(route, { method: "PUT", body: JSON.stringify(body), headers });
}

/**
 * @param {string} route
 * @param {string | undefined} etag
 */
export function remove(route, etag) {
  return call(route, { method: "DELETE", headers: etag ? { "If-Match": etag } : {} });
}

/**
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} signal
 */
export async function post(route, request, signal) {
  const text = await (await send(route, request, signal)).text();
  signal.throwIfAborted();
  return parse(text);
}

/**
 * @param {string} query
 * @param {AbortSignal} signal
 * @param {object} [options] further keys of the request
 * @returns {Promise<Answer>}
 */
export function sql(query, signal, options) {
  return post("sql", { query, ...options }, signal);
}

/**
 * @param {string} query
 * @param {AbortSignal} signal
 */
export async function csv(query, signal) {
  return (await send("sql", { query, format: "csv" }, signal)).blob();
}

/**
 * @param {string} route
 * @param {object} request
 * @param {AbortSignal} signal
 */
function send(route, request, signal) {
  return call(route, { method: "POST", body: JSON.stringify(request), signal });
}

/**
 * @param {string} route
 * @param {RequestInit} request
 * @returns {Promise<Response>}
 */
async function call(route, request) {
  const sent = await freshToken();
  const headers = new Headers({ "Content-Type": "application/json", ...request.headers });
  if (sent) {
    headers.set("Authorization", `Bearer ${sent}`);
  }
  const response = await fetch(`api/v1/${route}`, { ...request, headers }).catch((error) => {
    throw request.signal?.aborted ? error : new Error("The server does not answer. Is it running?");
  });
  const difference = Date.parse(response.headers.get("Date") ?? "") - Date.now();
  clockError = Math.abs(difference) > CLOCK_TOLERANCE_MILLIS ? difference : 0;
  if (response.ok) {
    answered = true;
    return response;
  }
  // What is not ours, such as a proxy's page, is no JSON.
  const body = await response.json().catch(() => null);
  const error = new ApiError(
    typeof body?.error === "string" ? body : { error: `The server answered ${response.status}.` },
  );
  if (response.status !== 401) {
    throw error;
  }
  if (token() === sent && !(await askForToken(sent && error.message))) {
    throw error;
  }
  if (answered) {
    location.reload();
    return new Promise(() => {});
  }
  return call(route, request);
}
