const assert = require("node:assert");
const { createLogger, format } = require("winston");
const LokiTransport = require("winston-loki");

const [url, file, encoding] = process.argv.slice(2);
const transport = new LokiTransport({
  host: url,
  json: encoding === "json",
  labels: { app: "winston" },
  format: format.printf((entry) => entry.message),
});
// It turns to JSON without a word if it cannot load snappy.
assert.ok(transport.batcher.contentType.endsWith(encoding));
const logger = createLogger({ transports: [transport] });
for (const line of require(file)) logger.info(line, { attempt: "1" });
logger.end();
