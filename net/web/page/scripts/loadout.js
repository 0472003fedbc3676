// Choosing your own dice, where the host allows it. The host checks the choice.

import { button, byId, dialog, facts, make, onSubmit, showDialog } from "./dom.js";
import { ask } from "./requests.js";

/** @import {Scene} from "../../types.js" */

/** @param {Scene} scene */
export function offerDice({ dice_choice: choice, my_dice: mine, view }) {
  button("open-loadout").hidden = !choice;
  button("choose").hidden = !choice || view.phase !== "lobby";
  if (!choice) return;
  button("open-loadout").onclick = button("choose").onclick = () => {
    const rows = [...facts.letters.slice(0, choice.count)].map((letter, n) => {
      const now = mine?.[n] ?? choice.ordinary;
      const names = [...new Set([choice.ordinary, now, ...Object.keys(choice.offers)])];
      const list = make(
        "select",
        "",
        ...names.map((it) => new Option(it, it, it === now, it === now)),
      );
      list.setAttribute("aria-label", `Die ${letter}`);
      const chances = make("small", "");
      list.onchange = () => {
        chances.textContent = choice.offers[valueIn(list)] ?? "";
      };
      chances.textContent = choice.offers[now] ?? "";
      return make("label", "", make("b", "", letter), list, chances);
    });
    byId("my-dice").replaceChildren(...rows);
    dialog("more").close();
    showDialog("loadout");
  };
}

/** @param {Element} list */
function valueIn(list) {
  return /** @type {HTMLSelectElement} */ (list).value;
}

onSubmit("use-dice", () => {
  ask({ type: "choosedice", dice: [...byId("my-dice").querySelectorAll("select")].map(valueIn) });
});
