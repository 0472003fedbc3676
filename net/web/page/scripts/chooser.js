// A list of buttons that is redrawn without losing the focus, or a tap that has begun.

import { action, make } from "./dom.js";

/**
 * Replaces only those children whose item has changed.
 * @template Item
 * @param {HTMLElement} box
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} build
 */
export function drawList(box, items, build) {
  while (box.childElementCount > items.length) box.lastElementChild?.remove();
  items.forEach((item, index) => {
    const [old, key] = [box.children[index], JSON.stringify(item)];
    if (old?.getAttribute("data-key") === key) return;
    const [fresh, focused] = [build(item), old?.contains(document.activeElement)];
    fresh.dataset.key = key;
    if (old) old.replaceWith(fresh);
    else box.append(fresh);
    if (focused) (fresh.querySelector("button") ?? fresh).focus({ preventScroll: true });
  });
}

/**
 * Draws one button for each choice, with its plain words under its name.
 * @template {{name: string, about: string}} Choice
 * @param {HTMLElement} box
 * @param {Choice[]} choices
 * @param {string | null} chosen a name; null if tapping one does not leave it chosen
 * @param {(choice: Choice) => void} picked
 */
export function chooser(box, choices, chosen, picked) {
  box.classList.add("chooser");
  const marked = choices.map((each) => ({
    each,
    on: chosen === null ? null : each.name === chosen,
  }));
  drawList(box, marked, ({ each, on }) => {
    const choice = action([each.name, " ", make("small", "", each.about)], () => picked(each));
    if (on !== null) choice.setAttribute("aria-pressed", String(on));
    return choice;
  });
}
