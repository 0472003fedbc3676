// The dialog in which a score sheet is changed. It stays open until the host agrees, so that a
// refusal is shown beside what was typed.

import {
  action,
  byId,
  dialog,
  facts,
  line,
  make,
  onSubmit,
  showDialog,
  typedIn,
  write,
} from "./dom.js";
import { ask } from "./requests.js";
import * as screen from "./screen.js";

export const SENDING = line("Sending…", "faint");

/** @type {(() => void) | null} what to do once the host agrees */
let agreed = null;
let redraw = () => {};

/** @param {() => void} draw */
export function listen(draw) {
  redraw = draw;
}

/** @param {string} title @param {...(Node | string)} parts */
export function open(title, ...parts) {
  byId("mend-title").textContent = title;
  byId("mend-body").replaceChildren(...parts);
  showDialog("mend");
  screen.unsettle(); // a second tap would land on one of its buttons
  redraw();
}

export function close() {
  dialog("mend").close();
}

/** @param {string} text */
export function say(text) {
  write("mend-note", line(text, "warning"));
}

/** @param {import("../../types.js").Request} request */
export function send(request, then = close) {
  agreed = then;
  write("mend-note", SENDING);
  ask(request);
}

/** @param {string} refusal @returns {string} the refusal, unless it is shown here */
export function answered(refusal) {
  const then = agreed;
  agreed = null;
  if (!then || !dialog("mend").open) return refusal;
  say(refusal);
  if (!refusal) then();
  return "";
}

/** @param {string} name @param {(() => void) | null} act */
export function moveUp(name, act) {
  return action("↑", act, "", `Move ${name} up`);
}

export function goalField(target = "") {
  return field("goal", "Play to", target);
}

/** @param {string} id @param {string} label */
export function field(id, label, value = "") {
  const name = id.endsWith("name");
  const box = Object.assign(document.createElement("input"), { id, value, autocomplete: "off" });
  box.maxLength = name ? facts.longest_name : 12;
  box.inputMode = name ? "text" : "numeric";
  box.autocapitalize = "words";
  box.onfocus = () => box.select();
  box.oninput = () => {
    screen.touched();
    redraw();
  };
  return make("label", "", label, box);
}

/**
 * A field and its button.
 * @param {HTMLElement} labelled @param {string} verb @param {(typed: string) => void} act
 */
export function form(labelled, verb, act, classes = "") {
  const element = make("form", "", labelled, make("button", classes, verb));
  onSubmit(element, () => {
    const typed = typedIn(labelled.children[0].id);
    if (typed) act(typed);
    else say("Fill in the box first.");
  });
  return element;
}

/** @param {boolean} busy */
export function rest(busy) {
  for (const each of byId("mend-body").querySelectorAll("button")) {
    each.disabled = busy || (each.type === "button" && !each.onclick);
  }
}
