// Which screen a tap is meant for. Nobody reacts at once, so a tap just after the screen has
// changed was meant for the one before.

import { pending } from "./requests.js";

/** @import {Scene, Screen} from "../../types.js" */

const DOUBLE_TAP = 500; // milliseconds
const TIME_TO_NOTICE = 1500; // milliseconds to see that someone else wrote on the score sheet

/** @type {Screen | undefined} */
let latest;
/** @type {Screen | undefined} the earlier screen, while someone else's entry may be unnoticed */
let unnoticed;
/** @type {Screen | undefined} the screen on which a finger last came down */
let pressed;
let settling = 0;
let settled = () => {};

/** @param {() => void} redraw */
export function listen(redraw) {
  settled = redraw;
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.addEventListener("close", () => {
      unsettle(); // a second tap on Close would land on a button under it
      redraw();
    });
  }
  addEventListener("pointerdown", () => (pressed = latest), { capture: true });
}

/**
 * @param {Scene} scene
 * @returns {boolean} whether it is a new screen
 */
export function arrive(scene) {
  const [before, { room, view }] = [latest, scene];
  if (before && idOf(before) === idOf(of(scene))) return false;
  latest = of(scene);
  if (before && room.scoring && (!awaited() || view.phase === "over")) {
    unnoticed ??= before;
    settleIn(TIME_TO_NOTICE);
  } else unsettle();
  return true;
}

/** @param {Scene} scene @returns {Screen} */
export function of({ room, view }) {
  return { game: room.game, number: view.number };
}

/** By default, of the latest screen. */
export function idOf({ game, number } = /** @type {Screen} */ (latest)) {
  return `${game} ${number}`;
}

/** Has this browser asked for something that brings a new screen? */
export function awaited() {
  return pending("move", "again", "newsheet").length > 0;
}

/** Ignores taps for a moment, since something has appeared that must be read first. */
export function unsettle() {
  if (!unnoticed) settleIn(DOUBLE_TAP);
}

/** The player has picked a die or typed a digit, so their next tap is no accident. */
export function touched() {
  if (unnoticed) return;
  clearTimeout(settling);
  settling = 0;
}

export function steady() {
  return settling === 0;
}

/** The screen that the player can be taken to have seen. */
export function seen() {
  return /** @type {Screen} */ (unnoticed ?? latest);
}

/** Did the finger come down on an earlier screen? @param {MouseEvent} click */
export function straddles(click) {
  return click.detail > 0 && pressed !== latest;
}

/** @param {number} milliseconds */
function settleIn(milliseconds) {
  clearTimeout(settling);
  settling = setTimeout(() => {
    [settling, unnoticed] = [0, undefined];
    settled();
  }, milliseconds);
}
