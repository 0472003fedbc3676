// Setting a score sheet up. Nothing is sent until Start, which sends it all.

import { input, make, typedIn } from "./dom.js";
import { action, field, form, open, say, send } from "./forms.js";
import { seen } from "./screen.js";

/** @param {import("./types.js").SetUp} choices */
export function setUp({ names: before, known, sets }) {
  const [meantFor, list, offers] = [seen(), make("ol", ""), make("div", "row")];
  let names = before;

  /** @param {string[]} chosen */
  function seat(chosen) {
    names = chosen;
    say("");
    list.replaceChildren(
      ...names.map((name, n) => {
        const rest = names.filter((other) => other !== name);
        const earlier = () => seat([...rest.slice(0, n - 1), name, ...rest.slice(n - 1)]);
        const up = action("↑", n ? earlier : null, "", `Move ${name} up`);
        const remove = action("✕", () => seat(rest), "", `Remove ${name}`);
        return make("li", "", make("b", "", name), up, remove);
      }),
    );
    const free = known.filter((name) => !names.includes(name));
    const add = (/** @type {string[]} */ more) => () => seat([...names, ...more]);
    offers.replaceChildren(...free.map((name) => action(name, add([name]), "", `Add ${name}`)));
    if (free[1]) offers.append(action("All of them", add(free)));
    if (free[0]) offers.prepend(make("small", "", "Played last time:"));
  }

  function addTyped() {
    const name = typedIn("add-name");
    input("add-name").value = "";
    if (name && !names.includes(name)) seat([...names, name]);
  }

  function start() {
    addTyped();
    send({ type: "newsheet", ...meantFor, names, rules: rules.value, target: typedIn("goal") });
  }

  const [rules, about] = [document.createElement("select"), make("small", "", sets[0].about)];
  rules.append(...sets.map(({ name, label }) => new Option(label, name)));
  let usual = sets[0].target;
  rules.onchange = () => {
    const set = sets[rules.selectedIndex];
    if (input("goal").value === usual) input("goal").value = set.target;
    [about.textContent, usual] = [set.about, set.target];
  };
  seat(names);
  open(
    "Who is playing?",
    list,
    form(field("add-name", "Name"), "Add", addTyped),
    offers,
    make("label", "", "Rules", rules),
    about,
    make("div", "row", field("goal", "Play to", usual), action("Start", start, "main")),
  );
}
