// What to search: the table, the text, the time range and the filters.

import { fill, h, icon, iconButton } from "../core/dom.js";
import { menu } from "../core/menu.js";
import { current, go } from "../core/state.js";
import { RECENT } from "../core/time.js";
import { chips } from "../logs/chips.js";
import { keepButtons } from "../saved/keep-buttons.js";
import { RangePicker } from "./range-picker.js";
import { share } from "./share.js";
import { TablePicker } from "./table-picker.js";

/** @import { State } from "../core/state.js" */
/** @import { Span } from "../core/time.js" */

const SYNTAX = [
  ["disk full", "Both words"],
  ['"disk full"', "The phrase"],
  ["conn* *Exception", "A star stands for any letters"],
  ["-debug", "Without the word"],
  ["a (b OR c)", "Either"],
  ["service.name:cart", "A field, by the name it was sent under"],
  ["app:=Cart", "Exactly this value"],
  ["*:cart", "In any field"],
  ["level:error", "A level, however it was sent"],
  ["status >= 500", "A comparison"],
  ["status:[500 TO 599]", "A range"],
  ["timestamp:>now-15m", "A time, or a day such as 2026-03-01"],
  ["ip:10.0.0.0/8", "An address in a network"],
  ["trace_id:*", "Rows that have the field"],
];

const KEYS = [
  ["/", "Go to the search box"],
  ["↓ ↑ j k", "Go from row to row"],
  ["Enter", "Open or close a row"],
];

export class Toolbar {
  /** What a picker changes goes along with the text as it stands, whether entered yet or not. */
  #go = (/** @type {Partial<State>} */ changes) => go({ ...changes, text: this.#input.value });

  #table = new TablePicker(this.#go);
  #range = new RangePicker(this.#go);
  #help = iconButton("help", "How to search");
  #input = h("input", {
    type: "search",
    placeholder: 'Search: words, "a phrase", field:value, -without',
    "aria-label": "Search",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
    onkeydown: (event) => event.key === "ArrowDown" && this.#focusRows(event),
    oninput: () => this.#showPending(),
  });
  #pending = h("kbd", { class: "pending", hidden: true }, "Enter to search");
  #actions = h("div", { class: "actions" });
  #live = h("button", { type: "button", class: "live", onclick: () => this.#switchLive() }, "Live");
  #chips = h("div", { class: "chips" });
  element = h(
    "div",
    { class: "toolbar" },
    this.#table.element,
    h(
      "form",
      { class: "search-box", role: "search", onsubmit: (event) => this.#submit(event) },
      icon("search"),
      this.#input,
      this.#pending,
      this.#help,
      menu(this.#help, () =>
        h("div", { class: "help" }, legend(SYNTAX, "code"), legend(KEYS, "kbd")),
      ),
    ),
    this.#range.element,
    this.#live,
    this.#actions,
    this.#chips,
  );

  /** @type {string | undefined} */
  #text;

  /**
   * @param {() => Span | undefined} shown the times of the results
   * @param {HTMLElement} notices
   */
  constructor(shown, notices) {
    fill(
      this.#actions,
      keepButtons("search", () => ({ text: this.#input.value }), notices),
      share(shown),
    );
    addEventListener("keydown", (event) => {
      const typing = event.target instanceof HTMLInputElement;
      if (typing || !this.element.checkVisibility() || event.ctrlKey || event.metaKey) {
        return;
      }
      if (event.key === "/") {
        event.preventDefault();
        this.#input.focus();
        this.#input.select();
      } else if (event.key === "j" && !event.defaultPrevented) {
        this.#focusRows(event);
      }
    });
  }

  /** @param {State} state */
  show(state) {
    // What is being typed stays, unless the state has another text than it had.
    if (state.text !== this.#text) {
      this.#text = this.#input.value = state.text;
    }
    this.#showPending();
    this.#table.show(state.table);
    this.#range.show(state.range);
    this.#live.ariaPressed = String(state.live);
    this.holdLive(false);
    fill(
      this.#chips,
      chips(state.filters, (filters) => this.#go({ filters })),
    );
  }

  /** The style sheet then fades the results, which are those of another text. */
  #showPending() {
    this.#pending.hidden = this.#input.value.trim() === this.#text?.trim();
  }

  /** @param {boolean} held */
  holdLive(held) {
    this.#live.textContent = held ? "Paused" : "Live";
    this.#live.title = held
      ? "Close the open rows and scroll to the top to go on"
      : "Show new rows as they arrive";
    this.#live.classList.toggle("held", held);
  }

  /** @param {Event} event */
  #submit(event) {
    event.preventDefault();
    this.#go({});
  }

  #switchLive() {
    const { live, range } = current();
    this.#go({ live: !live, range: live || RECENT.has(range) ? range : "15m" });
  }

  /** @param {Event} event */
  #focusRows(event) {
    const row = document.querySelector(".search .rows summary[tabindex='0']");
    if (row instanceof HTMLElement) {
      event.preventDefault();
      row.focus();
    }
  }
}

/**
 * @param {string[][]} entries
 * @param {"code" | "kbd"} tag
 */
function legend(entries, tag) {
  return h(
    "dl",
    {},
    entries.flatMap(([term, meaning]) => [h("dt", {}, h(tag, {}, term)), h("dd", {}, meaning)]),
  );
}
