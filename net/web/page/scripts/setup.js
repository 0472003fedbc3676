// Setting a score sheet up. Nothing is sent until Start, which sends it all.

import { chooser } from "./chooser.js";
import { action, facts, input, make, typedIn } from "./dom.js";
import { field, form, goalField, moveUp, open, say, send } from "./forms.js";
import { seen } from "./screen.js";
import { sameName } from "./seat.js";

/** @param {string[]} names @param {string} name */
const among = (names, name) => names.some((each) => sameName(each, name));

/** @param {import("../../types.js").SetUp} choices */
export function setUp({ names: before, known, sets }) {
  const [meantFor, list, offers] = [seen(), make("ol", ""), make("div", "offers")];
  let [names, chosen] = [before, sets[0]];

  /** @param {string[]} order */
  function seat(order) {
    names = order;
    say("");
    list.replaceChildren(
      ...names.map((name, n) => {
        const rest = names.filter((other) => other !== name);
        const earlier = () => seat([...rest.slice(0, n - 1), name, ...rest.slice(n - 1)]);
        const up = moveUp(name, n ? earlier : null);
        const remove = action("✕", () => seat(rest), "", `Remove ${name}`);
        return make("li", "", make("b", "", `${n + 1}. ${name}`), up, remove);
      }),
    );
    // A name that was tapped keeps its place, so that the next does not move under the finger.
    const free = known.filter((name) => !among(names, name));
    const add = (/** @type {string[]} */ more) => () => seat([...names, ...more]);
    const offered = known
      .filter((name) => free.includes(name) || !among(before, name))
      .map((name) => action(name, free.includes(name) ? add([name]) : null, "", `Add ${name}`));
    if (offered[1]) offered.push(action("All of them", free[0] ? add(free) : null));
    offers.replaceChildren(...(offered[0] ? [make("p", "", "Played before"), ...offered] : []));
  }

  function addTyped() {
    const name = typedIn("add-name");
    input("add-name").value = "";
    if (among(names, name)) say(`${name} is on the list already.`);
    else if (name) seat([...names, name]);
  }

  function start() {
    addTyped();
    const target = typedIn("goal") === chosen.target ? "" : typedIn("goal");
    send({ type: "newsheet", ...meantFor, names, rules: chosen.rules, target });
  }

  const [summary, choices] = [make("summary", ""), make("div", "")];
  const rules = make("details", "", summary, choices);

  /** A target that was typed stays. @param {typeof chosen} set */
  function choose(set) {
    if (set !== chosen && input("goal").value === chosen.target) input("goal").value = set.target;
    chosen = set;
    summary.replaceChildren(make("b", "", `Rules: ${set.name}`), make("small", "", set.about));
    chooser(choices, sets, set.name, choose);
    rules.removeAttribute("open");
    summary.focus(); // the button that had it is now hidden
  }

  rules.addEventListener("toggle", () => rules.scrollIntoView({ block: "nearest" }));
  choose(chosen);
  seat(names);
  open(
    facts.who_is_playing,
    offers,
    form(field("add-name", "Name"), "Add", addTyped),
    list,
    rules,
    make("footer", "", goalField(chosen.target), action("Start", start, "main")),
  );
}
