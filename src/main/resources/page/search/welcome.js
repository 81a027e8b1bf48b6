// What to do when there are no rows yet.

import { get } from "../core/api.js";
import { pause, fill, h, warnings } from "../core/dom.js";
import { loadSettings } from "../core/settings.js";
import { href } from "../core/state.js";
import { loadLanes } from "../core/tables.js";
import { plural } from "../core/format.js";
import { token } from "../core/token.js";

/** @import { Child } from "../core/dom.js" */

const PAUSE_MILLIS = 2000;
const USUAL_INGEST_PORT = 8088;

export class Welcome {
  #notices = h("div", { class: "notices" });
  #ways = h("div");
  element = h(
    "div",
    { class: "scroller", hidden: true },
    h(
      "div",
      { class: "sheet welcome" },
      h("h1", {}, "No rows here yet"),
      h(
        "p",
        { class: "quiet" },
        "Send some in any of these ways. They show here as soon as they arrive.",
      ),
      this.#notices,
      this.#ways,
    ),
  );

  /** What the commands were written for. */
  #written = "";

  /**
   * Shows until there is something else to show. It outlasts a restart of the server.
   * @template T
   * @param {() => Promise<T | undefined>} look
   * @param {AbortSignal} signal
   */
  async until(look, signal) {
    this.element.hidden = false;
    for (;;) {
      try {
        await this.#update(signal);
        const found = document.hidden ? undefined : await look();
        if (found) {
          return found;
        }
      } catch (error) {
        signal.throwIfAborted();
        fill(this.#notices, warnings([/** @type {Error} */ (error).message]));
      }
      await pause(PAUSE_MILLIS, signal);
    }
  }

  /** @param {AbortSignal} signal */
  async #update(signal) {
    // A query server that cannot see the WAL refuses this, and has no such rows to show.
    const lanes = await loadLanes(signal).catch(() => []);
    const port = (await loadSettings()).ingest_port;
    fill(
      this.#notices,
      lanes
        .filter((lane) => lane.state === "unresolved")
        .map((lane) =>
          h(
            "p",
            { class: "notice" },
            `${plural(lane.pending_rows, "row")} for ${lane.index_id} arrived, and no index has that name yet. `,
            h("a", { href: href({ view: "indexes" }) }, "Create it under Indexes."),
          ),
        ),
    );
    if (this.#written !== `${port} ${token()}`) {
      const { scopes, indexes } = await get("caller", signal);
      const gap = !scopes.includes("siglake:ingest")
        ? "Your token may not send rows. Put one with the scope siglake:ingest into these commands."
        : indexes &&
          `Your token is only for ${indexes.join(", ")}. Name such an index in these commands.`;
      this.#written = `${port} ${token()}`;
      fill(this.#ways, warnings(gap ? [gap] : []), ways(port));
    }
  }
}

/** @param {number | null} port */
function ways(port) {
  const ingest = `${location.protocol}//${location.hostname}:${port ?? USUAL_INGEST_PORT}`;
  const query = new URL(".", location.href).href.replace(/\/$/, "");
  /** @type {(before: string, text: string) => Child} */
  const secret = (before, text) =>
    token() ? [before, h("span", { class: "secret" }, `'${text.replaceAll("'", "'\\''")}'`)] : [];
  /** @type {(title: string, ...command: Child[]) => HTMLElement} */
  const way = (title, ...command) =>
    h("section", {}, h("h2", {}, title), h("pre", { tabindex: 0 }, ...command));
  return [
    way(
      "A log file",
      `siglake import app.log --index app --endpoint ${ingest} --query-endpoint ${query}`,
      secret(" --token ", token()),
    ),
    way(
      "OpenTelemetry",
      `export OTEL_EXPORTER_OTLP_ENDPOINT=${ingest} OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf`,
      secret(
        " OTEL_EXPORTER_OTLP_HEADERS=",
        `Authorization=Bearer%20${encodeURIComponent(token())}`,
      ),
    ),
    way(
      "Filebeat, Logstash, Vector, Fluent Bit",
      `${ingest}    # as their Elasticsearch${token() && ", with the token as any user's password"}`,
    ),
    way(
      "One line, to try it",
      `curl ${ingest}/events/_doc -d '{"message": "hello"}'`,
      secret(" -H ", `Authorization: Bearer ${token()}`),
    ),
    h(
      "p",
      { class: "quiet" },
      port === null && "Another process takes the rows here, so put in its address. ",
      token() && "Your token is hidden on the screen, but is copied with a command. ",
      "To look around in made-up data, run ",
      h("code", {}, "siglake demo"),
      ".",
    ),
  ];
}
