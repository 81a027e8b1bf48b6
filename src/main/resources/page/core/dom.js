// Builds elements. A string always becomes text, never markup.

/** @typedef {Node | string | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {string | number | boolean | undefined | ((event: any) => unknown)} Attribute */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, Attribute>} [attributes] a function listens, under a name such as `onclick`
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), value);
    } else if (name.startsWith("--")) {
      element.style.setProperty(name, String(value));
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  return fill(element, ...children);
}

/**
 * Replaces what an element holds.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child) {
      element.append(child);
    }
  }
  return element;
}

const ICONS = {
  back: "M13 8H3M7 4 3 8l4 4",
  bell: "M4 11V7a4 4 0 0 1 8 0v4l1 1.2H3zM6.8 14h2.4",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3.2l2 1.3",
  close: "m4.5 4.5 7 7m0-7-7 7",
  column: "M2.5 3h11v10h-11zM6.5 3v10M10 3v10",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  down: "m4.5 6.5 3.5 3.5 3.5-3.5",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  help: "M6 6a2 2 0 1 1 3 1.7c-.7.4-1 .8-1 1.6M8 11.8v.1",
  key: "M5.5 7.5a3 3 0 1 0 0 6 3 3 0 0 0 0-6M7.7 8.3 13 3M11 5l1.8 1.8",
  lines: "M2.5 4h8M2.5 8h11M2.5 12h6",
  link: "M7 9a2.6 2.6 0 0 0 3.7 0l2-2A2.6 2.6 0 0 0 9 3.3l-.7.7M9 7a2.6 2.6 0 0 0-3.7 0l-2 2A2.6 2.6 0 0 0 7 12.7l.7-.7",
  minus: "M3.5 8h9",
  plus: "M3.5 8h9M8 3.5v9",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8 3.2 3.2",
  star: "m8 2.3 1.8 3.7 4 .6-2.9 2.8.7 4L8 11.5l-3.6 1.9.7-4L2.2 6.6l4-.6z",
  table: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13",
  theme: "M13.5 9.5A5.7 5.7 0 0 1 6.5 2.5a5.7 5.7 0 1 0 7 7",
  trace: "M2.5 4h7M5 8h6M8.5 12h5",
  wider: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9m3.3 7.8 3.2 3.2M5 7h4",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} [onclick]
 */
export function iconButton(name, label, onclick) {
  return h(
    "button",
    { type: "button", class: "plain", title: label, "aria-label": label, onclick },
    icon(name),
  );
}

/** @param {unknown} error */
export function problem(error) {
  const message = error instanceof Error ? error.message : String(error);
  return h("p", { class: "notice error", role: "alert" }, message);
}

/** @param {string[]} messages */
export function warnings(messages) {
  return [...new Set(messages)].map((message) => h("p", { class: "notice" }, message));
}

/**
 * Marks an element as loading until the work ends. Work that was superseded leaves the mark to its
 * successor.
 * @template T
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 * @param {Promise<T>} work
 */
export async function busy(element, signal, work) {
  element.ariaBusy = "true";
  try {
    return await work;
  } finally {
    if (!signal.aborted) {
      element.ariaBusy = "false";
    }
  }
}

/**
 * @param {number} millis
 * @param {AbortSignal} signal
 */
export async function pause(millis, signal) {
  await new Promise((resolve) => setTimeout(resolve, millis));
  signal.throwIfAborted();
}

/**
 * Does some work again and again while the page is in sight, and outlasts any failure.
 * @param {number} millis
 * @param {AbortSignal} signal
 * @param {HTMLElement} notices where the last failure shows
 * @param {() => Promise<unknown>} work
 */
export async function repeat(millis, signal, notices, work) {
  for (;;) {
    const failure = await work().then(() => undefined, problem);
    signal.throwIfAborted();
    fill(notices, failure);
    do {
      await pause(millis, signal);
    } while (document.hidden);
  }
}

/**
 * Waits until the browser has drawn what the page holds now.
 * @param {AbortSignal} signal
 */
export async function painted(signal) {
  await new Promise(requestAnimationFrame);
  await pause(0, signal);
}
