// The name on the join form, which a server's front page shares.

import { facts, input, line, typedIn, write } from "./dom.js";

/** @param {string} why */
export function refuse(why) {
  write("refusal", line(why));
}

/** Someone who only watches need not give one. */
export function typedName(watch = false) {
  return typedIn("name") || (watch ? "Spectator" : "");
}

export function askForName() {
  refuse("Type your name first.");
  input("name").focus();
}

for (const id of ["name", "new-name"]) {
  input(id).maxLength = facts.longest_name;
  write(`${id}-limit`, line(`Up to ${facts.longest_name} letters`));
}
