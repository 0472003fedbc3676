// A co-host's controls. The host says which there are, and each carries the command that it sends.

import { chooser, drawList } from "./chooser.js";
import {
  action,
  button,
  byId,
  dialog,
  input,
  line,
  make,
  onSubmit,
  showDialog,
  write,
} from "./dom.js";
import { ask, pending } from "./requests.js";

/** @import {Choice, Control, ControlRow, Controls, NextGame, Request} from "../../types.js" */

/** @param {{controls: Controls | null, next_game: NextGame | null}} scene */
export function show({ controls, next_game: next }) {
  byId("open-hosting").hidden = !controls;
  if (!controls) dialog("hosting").close();
  drawList(byId("asking"), controls?.asking.slice(0, 1) ?? [], row);
  drawList(byId("first"), controls?.first ?? [], control);
  drawList(byId("switches"), controls?.switches ?? [], control);
  drawList(byId("people"), controls?.people ?? [], row);
  byId("deal").hidden = !controls?.first.length;
  byId("set-up").hidden = byId("next-game").hidden = !next;
  if (!next) return;
  write("next-title", line(`Next: ${next.title}`));
  write("next-about", line(next.about));
  drawList(byId("targets"), next.targets, control);
  chooser(byId("rule-sets"), next.rules, next.chosen, choose);
  chooser(byId("bots"), next.bots, null, choose);
}

/**
 * A refusal is shown in the dialog, which opens if it must.
 * @param {Request | undefined} request
 * @param {string} refusal
 */
export function answered(request, refusal) {
  if (request?.hosting && (refusal || dialog("hosting").open)) showDialog("hosting", refusal);
}

/** A double tap is dropped where the second would only be refused. @param {Request} command */
function send(command) {
  const once = ["start", "kick", "letin", "turnaway"].includes(command.type);
  const twice = pending(command.type).some((sent) => sent.name === command.name);
  if (!(once && twice)) ask({ ...command, hosting: true });
}

/** Folds the list away, so that what the choice did can be seen. @param {Choice} choice */
function choose(choice) {
  send(choice.command);
  const list = byId("next-game").querySelector("details[open]");
  list?.removeAttribute("open");
  list?.querySelector("summary")?.focus();
}

/** @param {Control} control */
function control({ label, command, about = "", main, sure }) {
  const words = make("span", "", label);
  const parts = [words, about && " ", make("small", "", about)];
  const tap = action(parts, command && (() => tapped(command)), main ? "main" : "");
  /** @param {boolean} asking */
  const doubt = (asking) => {
    words.textContent = asking && sure ? sure : label;
    return tap.classList.toggle("bad", asking);
  };
  tap.onblur = () => doubt(false);
  /** @param {Request} request */
  const tapped = (request) => {
    tap.focus(); // Safari gives a tapped button no focus, and so no blur
    if (!doubt(Boolean(sure) && !tap.matches(".bad"))) send(request);
  };
  return tap;
}

/** @param {ControlRow} row */
function row({ text, controls }) {
  return make("div", "row", make("b", "", text), ...controls.map(control));
}

button("open-hosting").onclick = button("set-up").onclick = () => showDialog("hosting");
onSubmit("own-target", () => {
  send({ type: "setrules", settings: [`target=${input("target").value}`] });
  input("target").value = "";
});
