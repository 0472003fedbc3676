// The scorekeeper's number pad. A total is for the turn that was on show when it was begun.

import { button, byId, input } from "./dom.js";
import { pending } from "./requests.js";
import { seen } from "./screen.js";

/** @import {Screen} from "../../types.js" */

/** @type {Screen | null} where typing began; null while the last entry is unanswered */
let begunOn = null;
let typed = () => {};

/** @param {() => void} listener */
export function listen(listener) {
  typed = listener;
  for (const key of byId("digits").querySelectorAll("button")) {
    if (key.value) key.onclick = () => append(key.value);
  }
  button("erase").onclick = () => {
    input("total").value = input("total").value.slice(0, -1);
    typed();
  };
  input("total").onbeforeinput = begin;
  input("total").oninput = typed;
}

/** @param {string} digits */
export function append(digits) {
  begin();
  input("total").value = (input("total").value + digits).slice(0, input("total").maxLength);
  typed();
}

export function total() {
  return { text: input("total").value.trim(), screen: begunOn ?? seen() };
}

export function clear() {
  [input("total").value, begunOn] = ["", null];
}

/** What was typed while the last entry was on its way is for the turn that is due now. */
export function answered() {
  begunOn ??= seen();
}

function begin() {
  if (!input("total").value) begunOn = pending("move").length ? null : seen();
}
