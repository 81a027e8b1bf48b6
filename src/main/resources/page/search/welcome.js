// What to do when there are no rows yet.

import { h } from "../core/dom.js";
import { token } from "../core/token.js";

export function welcome() {
  const ingest = `${location.protocol}//${location.hostname}:8088`;
  /** @type {(title: string, command: string) => HTMLElement} */
  const way = (title, command) =>
    h("section", {}, h("h2", {}, title), h("pre", { tabindex: 0 }, command));
  return h(
    "div",
    { class: "sheet welcome" },
    h("h1", {}, "No rows here yet"),
    h(
      "p",
      { class: "quiet" },
      "Send some in any of these ways. They show here as soon as they arrive.",
    ),
    way("A log file", "siglake import app.log --index app"),
    way("OpenTelemetry", `export OTEL_EXPORTER_OTLP_ENDPOINT=${ingest}`),
    way("Filebeat, Logstash, Vector, Fluent Bit", `${ingest}    # as their Elasticsearch`),
    way(
      "One line, to try it",
      `curl ${ingest}/events/_doc${token() && ' -H "Authorization: Bearer $TOKEN"'} -d '{"message": "hello"}'`,
    ),
    h(
      "p",
      { class: "quiet" },
      "8088 is the ingest port, unless the server was given another. To look around in made-up data, run ",
      h("code", {}, "siglake demo"),
      ".",
    ),
  );
}
