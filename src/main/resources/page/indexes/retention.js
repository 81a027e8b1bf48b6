// Sets how long a table keeps its rows.

import { getTagged, put, sql } from "../core/api.js";
import { dialog, labelled } from "../core/dialog.js";
import { h } from "../core/dom.js";
import { plural } from "../core/format.js";
import * as queries from "../core/queries.js";
import { requireSource } from "../core/tables.js";

const DAY_SECONDS = 86_400;

/**
 * @param {string} name
 * @param {() => void} onChanged
 * @param {AbortSignal} signal
 */
export async function askForRetention(name, onChanged, signal) {
  const route = `indexes/${name}`;
  const [{ body: config, etag }, source] = await Promise.all([
    getTagged(route, signal),
    requireSource(name, signal),
  ]);
  const seconds = () => Math.round(days.valueAsNumber * DAY_SECONDS);
  const effect = h("p", { class: "quiet", role: "status" });
  const oninput = async () => {
    const asked = seconds();
    effect.textContent = "";
    if (asked > 0) {
      // An administrator need not be allowed to query.
      const answer = await sql(queries.countOlder(source, asked), signal).catch(() => undefined);
      if (answer && asked === seconds()) {
        effect.textContent = `${plural(Number(answer.rows[0].n), "row")} of now would be past it.`;
      }
    }
  };
  const days = h("input", {
    type: "number",
    min: 0.001,
    step: "any",
    value: config.retention && config.retention.period_secs / DAY_SECONDS,
    oninput,
  });
  dialog(
    `Retention of ${name}`,
    [
      labelled(
        "Days to keep",
        days,
        "Older rows are deleted for good. Leave it empty for the server's default.",
      ),
      effect,
    ],
    "Set",
    async () => {
      const retention = days.value ? { ...config.retention, period_secs: seconds() } : undefined;
      await put(route, { ...config, retention }, etag);
      onChanged();
    },
  );
}
