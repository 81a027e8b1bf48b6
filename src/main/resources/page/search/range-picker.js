// Picks a time range.

import { now } from "../core/api.js";
import { h, icon, iconButton } from "../core/dom.js";
import { menu } from "../core/menu.js";
import { current } from "../core/state.js";
import {
  RECENT,
  bucketsOf,
  fixedSpan,
  fromWallClock,
  rangeOf,
  spanLabel,
  wallClock,
} from "../core/time.js";

/** @import { State } from "../core/state.js" */

/** The ranges that have a name, each wider than the one before. */
const NAMED = [...RECENT.keys(), "all"];

export class RangePicker {
  #label = h("span", { class: "label" });
  #button = h(
    "button",
    { type: "button", title: "Time range" },
    icon("clock"),
    this.#label,
    icon("down"),
  );
  #menu = menu(this.#button, () => this.#content());
  #wider = iconButton("wider", "Zoom out", () => this.#pick(wider(current().range)));
  element = h("div", { class: "range-picker" }, this.#button, this.#menu, this.#wider);
  #onPick;

  /** @param {(changes: Partial<State>) => void} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
  }

  /** @param {string} range */
  show(range) {
    this.#label.textContent = labelOf(range);
    this.#wider.disabled = range === "all";
  }

  #content() {
    const { range } = current();
    const span = bucketsOf(range) ?? { from: now(), to: now() };
    const [from, to] = [span.from, span.to].map((time) =>
      h("input", {
        type: "datetime-local",
        step: 1,
        required: true,
        max: "9999-12-31T00:00",
        value: wallClock(time).slice(0, 19),
      }),
    );
    const entered = () => ({ from: fromWallClock(from.value), to: fromWallClock(to.value) });
    const check = () =>
      to.setCustomValidity(
        entered().from < entered().to ? "" : "The end must come after the start.",
      );
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      this.#pick(rangeOf(entered()));
    };
    check();
    return h(
      "div",
      {},
      h(
        "div",
        { class: "choices" },
        NAMED.map((name) =>
          h(
            "button",
            {
              type: "button",
              autofocus: name === range,
              "aria-current": String(name === range),
              onclick: () => this.#pick(name),
            },
            labelOf(name),
          ),
        ),
      ),
      h(
        "form",
        { class: "fixed-range", onsubmit, oninput: check },
        h("label", {}, "From", from),
        h("label", {}, "To", to),
        h("button", {}, "Apply"),
      ),
    );
  }

  /** @param {string} range */
  #pick(range) {
    this.#menu.togglePopover(false);
    this.#onPick({ range, live: current().live && RECENT.has(range) });
  }
}

/** @param {string} range */
function labelOf(range) {
  const span = fixedSpan(range);
  return span
    ? spanLabel(span)
    : (RECENT.get(range)?.label ?? (range === "all" ? "All time" : "Time"));
}

/** @param {string} range */
function wider(range) {
  const span = fixedSpan(range);
  if (!span) {
    return NAMED[NAMED.indexOf(range) + 1] ?? "all";
  }
  const length = span.to - span.from;
  return span.from > length ? rangeOf({ from: span.from - length, to: span.to + length }) : "all";
}
