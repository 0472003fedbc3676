// The big board: the same page, laid out to be read from a sofa, with nothing to tap.

import { button, byId } from "./dom.js";
import { switches, turn } from "./switches.js";

/** @import {Scene} from "../../types.js" */

const { classList } = document.body;

let stirring = 0;

/**
 * A large screen that only watches is a board at once. One at a score sheet may be keeping score.
 * @param {Scene} scene
 */
export function drawSofa(scene) {
  const { me, room, view, race, invite } = scene;
  const key = room.scoring ? "sheet board" : "board";
  const size = getComputedStyle(document.body).getPropertyValue("--screen").trim(); // see wide.css
  const possible = size !== "" && (room.scoring || me.watcher);
  const on = possible && (switches[key] ?? (size === "large" && !room.scoring));
  classList.toggle("sofa", on);
  button("sofa").hidden = !possible;
  button("sofa").setAttribute("aria-pressed", String(on));
  button("sofa").onclick = () => {
    turn(key, !on);
    drawSofa(scene);
  };
  window.onresize = () => drawSofa(scene);
  const between = view.phase === "over" || scene.sheet?.set_up;
  byId("invite").hidden = !invite || !(view.phase === "lobby" || (on && between));
  byId("call").textContent = on ? race.call : "";
}

// The board's own buttons show for a moment after the mouse moves, or the screen is touched.
document.onpointermove = document.onpointerdown = () => {
  classList.add("stirred");
  clearTimeout(stirring);
  stirring = setTimeout(() => classList.remove("stirred"), 3000);
};
