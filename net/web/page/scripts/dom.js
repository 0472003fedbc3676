// Everything reaches the page as text nodes, so no name or chat can become markup.

/** @import {Facts, Line} from "../../types.js" */

/** @type {Facts} They came with the page, so a tab that outlasts an upgrade keeps its own. */
export const facts = JSON.parse(document.body.dataset.facts ?? "");

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function button(id) {
  return /** @type {HTMLButtonElement} */ (byId(id));
}

/** @param {string} id */
export function input(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (byId(id));
}

/** @param {string} tag @param {string} classes @param {...(Node | string)} children */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children);
  return element;
}

/**
 * @param {string | (Node | string)[]} words
 * @param {(() => void) | null} act null if it can't be done
 */
export function action(words, act, classes = "", label = "") {
  const element = make("button", classes, ...[words].flat());
  element.setAttribute("type", "button");
  if (label) element.setAttribute("aria-label", label);
  element.toggleAttribute("disabled", !act);
  element.onclick = act;
  return element;
}

/**
 * @param {string | HTMLElement} form or its id
 * @param {() => void} act
 */
export function onSubmit(form, act) {
  (typeof form === "string" ? byId(form) : form).onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}

/** @param {string} text @returns {Line} */
export function line(text, role = "") {
  return { spans: [{ text, role }] };
}

/** @param {Line} words */
export function plain(words) {
  return words.spans.map((span) => span.text).join("");
}

/** @param {Line} words */
export function spans(words) {
  return words.spans.map((span) => make("span", span.role, span.text));
}

/** @param {Line} words */
export function paragraph(words) {
  return make("p", "", ...spans(words));
}

/**
 * Sets an element's words only if they differ, or a screen reader would say them again.
 * @param {string} id
 * @param {Line} words
 */
export function write(id, words) {
  if (byId(id).textContent !== plain(words)) byId(id).replaceChildren(...spans(words));
}

/** Opens a dialog, if it is closed, with this refusal or none. @param {string} id */
export function showDialog(id, refusal = "") {
  const alert = byId(id).querySelector("[role=alert]");
  if (alert) write(alert.id, line(refusal));
  if (!dialog(id).open) dialog(id).showModal();
}

/** The host has answered what was asked in a dialog. @param {string} id @param {string} refusal */
export function closeUnless(id, refusal) {
  if (refusal) showDialog(id, refusal);
  else dialog(id).close();
}

/** @param {number} number */
export function points(number) {
  return number.toLocaleString("en-US");
}

/**
 * @param {HTMLElement} bar
 * @param {number} done the share that is filled
 * @param {number} hoped and how far it would reach with the stake
 */
export function fill(bar, done, hoped = 0) {
  bar.style.setProperty("--done", `${100 * done}%`);
  bar.style.setProperty("--hoped", `${100 * hoped}%`);
  return bar;
}

/**
 * A field's text. Its length limit can cut an emoji in half, and the host would refuse the half.
 * @param {string} id
 */
export function typedIn(id) {
  return input(id)
    .value.replaceAll(/\p{Surrogate}/gu, "")
    .trim();
}

/** @param {number} bytes */
export function randomHex(bytes) {
  const drawn = crypto.getRandomValues(new Uint8Array(bytes));
  return [...drawn].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @typedef {"localStorage" | "sessionStorage"} Place the second is this tab's alone */

/**
 * Saves a value for after a reload. A browser that blocks storage can still play, until it reloads.
 * @param {string} key
 * @param {object} value
 * @param {Place} place
 */
export function store(key, value, place = "localStorage") {
  try {
    window[place].setItem(key, JSON.stringify(value));
  } catch {}
}

/** @param {string} key @param {Place} place */
export function recall(key, place = "localStorage") {
  try {
    return JSON.parse(window[place].getItem(key) ?? "{}");
  } catch {
    return {};
  }
}
