// The bar at the top: the tabs, and the settings that the browser keeps.

import { get } from "../core/api.js";
import { h, iconButton } from "../core/dom.js";
import { current, href, watch } from "../core/state.js";
import { inUtc, switchZone } from "../core/time.js";
import { signOut, token } from "../core/token.js";

const TABS = /** @type {const} */ ([
  ["search", "Search"],
  ["sql", "SQL"],
  ["dashboard", "Dashboard"],
  ["alerts", "Alerts"],
  ["indexes", "Indexes"],
]);
const THEME_KEY = "siglake.theme";
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export class Header {
  #tabs = TABS.map(([, label]) => h("a", {}, label));
  #signOut = iconButton("key", "Sign out", signOut);
  #caller = h("span", { class: "caller quiet" });
  element = h(
    "header",
    {},
    h(
      "a",
      { class: "brand", href: "#" },
      h("img", { src: "page/icon.svg", alt: "Start" }),
      h("span", {}, "Siglake"),
    ),
    h("nav", {}, this.#tabs),
    h(
      "button",
      { class: "plain", title: "Switch between local time and UTC", onclick: switchZone },
      inUtc ? "UTC" : "Local time",
    ),
    iconButton("theme", "Switch between light and dark", switchTheme),
    this.#caller,
    this.#signOut,
  );

  constructor() {
    const update = () => this.#update();
    watch(update);
    addEventListener("statesettle", update);
    addEventListener("tokenchange", update);
    addEventListener("tokenchange", () => this.#showCaller(), { once: true });
    update();
    this.#showCaller();
    prefersDark.addEventListener("change", applyTheme);
    applyTheme();
  }

  async #showCaller() {
    // A view reports the same failure.
    const caller = token() ? await get("caller").catch(() => undefined) : undefined;
    if (caller) {
      this.#caller.textContent = caller.tenant;
      this.#caller.title = `${caller.email ?? caller.subject}, of the tenant ${caller.tenant}${caller.indexes ? `, limited to ${caller.indexes.join(", ")}` : ""}`;
    }
  }

  #update() {
    const { view, table, text } = current();
    const active = TABS.find(([name]) => name === view) ?? TABS[0];
    TABS.forEach((tab, position) => {
      this.#tabs[position].href = href({ view: tab[0], rule: "" });
      this.#tabs[position].ariaCurrent = tab === active ? "page" : null;
    });
    this.#signOut.hidden = !token();
    const subject = active === TABS[0] ? [text, table] : [active[1]];
    document.title = [...subject, "Siglake"].filter(Boolean).join(" · ");
  }
}

const systemTheme = () => (prefersDark.matches ? "dark" : "light");

function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(THEME_KEY) ?? systemTheme();
  dispatchEvent(new Event("themechange"));
}

/** Switching back to the system's theme follows the system again. */
function switchTheme() {
  const next = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  if (next === systemTheme()) {
    localStorage.removeItem(THEME_KEY);
  } else {
    localStorage.setItem(THEME_KEY, next);
  }
  applyTheme();
}
