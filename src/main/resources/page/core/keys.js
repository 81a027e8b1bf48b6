// Moving through a list by keyboard.

/**
 * A listener that moves the focus among the elements inside the one that it listens on.
 * @param {string} selector
 * @param {Record<string, number>} [keys] how far each key moves
 * @returns {(event: KeyboardEvent & {currentTarget: Element, target: Element}) => void}
 */
export function arrowKeys(selector, keys = { ArrowDown: 1, ArrowUp: -1 }) {
  return (event) => {
    const isTaken =
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      event.target.matches("[type=datetime-local]");
    if (event.key in keys && !isTaken) {
      const elements = [...event.currentTarget.querySelectorAll(selector)];
      // Inside an open line, its summary is where the focus is.
      const at = elements.indexOf(
        event.target.closest("details")?.firstElementChild ?? event.target,
      );
      event.preventDefault();
      /** @type {HTMLElement | undefined} */ (elements[at + keys[event.key]])?.focus();
    }
  };
}
