// The dice on show, and which of them are picked. The host says what each pick is worth.

import { byId, facts, make, recall, store } from "./dom.js";
import { idOf } from "./screen.js";

/** @import {Die, Pick, Scene} from "../../types.js" */

let throwId = "";
/** @type {Set<number>} */
let picked = new Set();

/** @param {number} face */
export function faceName(face) {
  return facts.faces[face];
}

/**
 * @param {Scene} scene
 * @param {(index: number) => void} tapped
 */
export function drawDice({ view, room, hint }, tapped) {
  const dice = view.throw?.dice ?? [];
  const id = idOf();
  if (id !== throwId) {
    throwId = id;
    picked = new Set(recall("picked")[id]);
    byId("dice").replaceChildren(...dice.map((die, n) => makeDie(die, n, room.thrown, tapped)));
    byId("dice").classList.toggle("lettered", Boolean(dice[0]?.letter));
    const kept = (view.throw?.kept ?? []).map(smallDice);
    byId("aside").replaceChildren(
      ...(kept.length ? [make("span", "unseen", "Set aside:")] : []),
      ...kept,
    );
  }
  byId("dice")
    .querySelectorAll("button")
    .forEach((element, index) => {
      element.disabled = view.phase !== "pick";
      const kept = ["picked", "hot"].includes(dice[index].mood);
      element.setAttribute("aria-pressed", String(kept || picked.has(index)));
      element.classList.toggle("hinted", Boolean(hint?.dice[index]));
    });
}

/**
 * @param {Die} die
 * @param {number} index
 * @param {boolean} thrown
 * @param {(index: number) => void} tapped
 */
function makeDie(die, index, thrown, tapped) {
  const element = make("button", `die ${die.mood}${thrown ? " tumbling" : ""}`);
  const about = [faceName(die.face), die.label].filter(Boolean).join(", ");
  element.setAttribute(
    "aria-label",
    `Die ${die.letter ? `${die.letter} ${die.name}` : index + 1}: ${about}`,
  );
  element.dataset.face = faceName(die.face);
  if (die.letter) element.append(make("b", "", die.letter), " ", make("i", "", die.name));
  element.onclick = () => tapped(index);
  return element;
}

/** @param {number[]} faces */
export function smallDice(faces) {
  const group = make("span", "dice");
  group.setAttribute("role", "img");
  group.setAttribute("aria-label", faces.map(faceName).join(" "));
  for (const face of faces) group.appendChild(make("span", "die")).dataset.face = faceName(face);
  return group;
}

/** @param {number} index */
export function toggle(index) {
  if (!picked.delete(index)) picked.add(index);
  store("picked", { [throwId]: [...picked] });
}

export function anyPicked() {
  return picked.size > 0;
}

/**
 * @param {Scene} scene
 * @returns {Pick | undefined} the picked dice, if they make a keep
 */
export function currentPick(scene) {
  return scene.view.picks.find((pick) => pick.key === pickedKey(scene));
}

/** As the host's `joined`, which no tap waits for. @param {Scene} scene */
export function pickedKey({ view }) {
  const keys = [...picked].map((index) => view.throw?.dice[index].key);
  return keys.sort().join("");
}
