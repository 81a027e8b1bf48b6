// The widths that the user has dragged columns to. They last until the page is loaded again.

import { h } from "../core/dom.js";

const LEAST_PIXELS = 30;

/** @type {Map<string, number>} */
const widths = new Map();

/** @param {string} id */
export const chosenWidth = (id) => widths.get(id);

/**
 * The edge of a column's heading.
 * @param {string} id
 * @param {() => void} onChange
 */
export function widthHandle(id, onChange) {
  const handle = h("span", {
    class: "handle",
    title: "Drag to change the width",
    onpointerdown: (event) => {
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
    },
    onpointermove: (event) => {
      if (handle.hasPointerCapture(event.pointerId) && handle.parentElement) {
        widths.set(
          id,
          Math.max(LEAST_PIXELS, event.clientX - handle.parentElement.getBoundingClientRect().left),
        );
        onChange();
      }
    },
  });
  return handle;
}
