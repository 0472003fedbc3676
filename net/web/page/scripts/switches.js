// This browser's own settings, which it remembers.

import { input, recall, store } from "./dom.js";

/** @type {Record<string, boolean | undefined>} */
export const switches = recall("switches");

/** @param {string} id @param {boolean} on */
export function turn(id, on) {
  store("switches", Object.assign(switches, { [id]: on }));
}

/**
 * Calls `apply` after each tap or key, which is when a browser lets sound or video begin.
 * @param {string} id of a checkbox, which is on at first
 * @param {(on: boolean) => void} apply
 */
export function whenUsed(id, apply) {
  const box = input(id);
  box.checked = switches[id] ?? true;
  box.addEventListener("change", () => turn(id, box.checked));
  for (const kind of ["click", "touchend", "keyup"])
    addEventListener(kind, () => apply(box.checked));
}
