// Entering a real throw by tapping its faces, in place of the number pad.

import { faceName } from "./dice.js";
import { action, button, byId, facts, line, make, recall, store, write } from "./dom.js";
import { idOf } from "./screen.js";

/** @type {import("../../types.js").NextThrow | null | undefined} */
let due;
/** @type {number[]} */
let faces = [];
let throwId = "";
let wanted = Boolean(recall("pad").dice);
let touched = () => {};

/** @param {() => void} listener @param {(move: string) => void} move */
export function listen(listener, move) {
  touched = listener;
  button("roll").onclick = () => {
    wanted = !wanted;
    store("pad", { dice: wanted });
    touched();
  };
  button("take-back").onclick = () => {
    faces.pop();
    touched();
  };
  button("thrown").onclick = () => move(`roll ${faces.map((n) => facts.notation[n]).join(" ")}`);
}

export function showing() {
  return wanted && Boolean(due);
}

/** @param {number} face */
export function add(face) {
  if (due?.faces.includes(face) && faces.length < due.letters.length) faces.push(face);
  touched();
}

/** @param {import("../../types.js").Scene} scene @param {boolean} busy */
export function draw({ sheet }, busy) {
  due = sheet?.throw;
  byId("faces").hidden = !showing();
  byId("roll").textContent = wanted ? "Total" : "Dice";
  if (!due) return;
  byId("pad").hidden = wanted;
  if (throwId !== idOf()) {
    [throwId, faces] = [idOf(), []];
    const keys = due.faces.map((face) => {
      const key = action("", () => add(face), "die", faceName(face));
      key.dataset.face = faceName(face);
      return key;
    });
    byId("keys").replaceChildren(...keys);
  }
  write("asked", line(due.prompt));
  const slots = due.letters.map((letter, n) => {
    const slot = make(
      "span",
      faces[n] ? "die picked" : "die slot",
      letter && make("b", "", letter),
    );
    slot.dataset.face = faceName(faces[n]) ?? "";
    return slot;
  });
  byId("slots").replaceChildren(...slots);
  byId("slots").setAttribute("aria-label", `So far: ${faces.map(faceName).join(" ") || "none"}`);
  button("thrown").disabled = busy || faces.length < due.fewest;
}
