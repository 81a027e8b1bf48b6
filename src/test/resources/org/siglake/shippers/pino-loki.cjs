const pino = require("pino");

const [url, file] = process.argv.slice(2);
const target = require.resolve("pino-loki");
const logger = pino(pino.transport({ target, options: { host: url, labels: { app: "pino" } } }));
for (const line of require(file)) logger.info(line);
