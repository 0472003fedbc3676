// A server's front page. It opens tables and leads to them, and only a server's page loads it.

import { action, byId, facts, input, make, onSubmit, recall, store, typedIn } from "./dom.js";
import { askForName, refuse, typedName } from "./entry.js";
import { bare, choose, key, newToken, placeOf, seat, server, split } from "./seat.js";

/** @import {Seat} from "./seat.js" */

const MOST_LISTED = 6;
let opening = false;

/** @param {string} code @param {Partial<Seat>} chosen */
function go(code, chosen) {
  const place = placeOf(code);
  store(place, { ...recall(place), ...chosen, left: false });
  history.pushState(null, "", `#${code}`);
  location.reload();
}

/** The server that a word names, or else this one. @param {string} word */
function siteOf(word) {
  const [address = location.host] = /[\p{L}\d.-]+(\.[\p{L}\d]|:\d|\/).*/u.exec(word) ?? [];
  const [url = `${location.protocol}//${address}`] = /https?:\/\/.*/i.exec(word) ?? [];
  try {
    return new URL(url).host;
  } catch {
    return url;
  }
}

/** A link may be pasted in place of its letters, even among other words. @param {boolean} watch */
function join(watch) {
  const text = typedIn("code");
  const [, before = "", typed = text] = /(\S*)#([^#\s]{4,}|[^#]*)[^#]*$/.exec(text) ?? [];
  const site = siteOf(before);
  if (site !== location.host) return refuse(`That link is for ${site}. Open it there.`);
  const [code, name] = [bare(typed), typedName(watch)];
  if (code.length < facts.code_length)
    return refuse("Type the table’s four letters, or paste its link.");
  const was = recall(placeOf(code));
  // The form begins with the name that was last used at any table.
  const same = was.known && watch === was.watch && [seat.name, was.name].includes(name);
  go(code, same || !name ? {} : { code: was.known ? was.code : code, ...choose(was, name, watch) });
}

/** @param {"game" | "sheet"} kind */
async function open(kind) {
  const me = kind === "game" ? { name: typedName(), token: newToken() } : {};
  if (me.name === "") return askForName();
  if (opening) return;
  opening = true;
  const answer = await fetch(key ? `/tables?code=${key[0]}` : "/tables", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ version: facts.version, key, kind, phone: true, ...me }),
    signal: AbortSignal.timeout(1000 * facts.greeting_time),
  })
    .then(async (got) =>
      got.headers.get("Content-Type")?.includes("plain") ? { text: await got.text() } : got.json(),
    )
    .catch(() => ({ text: "The server does not answer. Try again in a moment." }));
  opening = Boolean(answer.link);
  if (!opening) return refuse(answer.text);
  const code = bare(new URL(answer.link).hash);
  go(code, { code, ...me });
}

/** This browser's tables, the latest first. */
function tables() {
  try {
    const seats = Object.keys(localStorage).filter((name) => name.startsWith(placeOf("")));
    /** @type {Required<Seat>[]} */
    const kept = seats
      .map((name) => recall(name))
      .filter((each) => (each.known || each.sheet) && !each.left);
    return kept.sort((one, other) => other.seen - one.seen).slice(0, MOST_LISTED);
  } catch {
    return [];
  }
}

const back = tables().map(({ code, name, sheet }) =>
  action(`Back to ${split(code)[0]}, ${sheet ? "a score sheet" : `as ${name}`}`, () =>
    go(code, {}),
  ),
);
byId("code-field").before(...back);
byId("code-label").textContent = "Room code";
input("code").maxLength = 300;
input("name").value ||= seat.name;
byId("about").textContent = "Open the link that you were sent, or type its four letters.";
const mayOpen = key || server === "public";
if (mayOpen) {
  byId("welcome").textContent = "Start a game";
  byId("about").textContent = key
    ? "This is the owner’s link. Keep it to yourself: each table gets a link to share."
    : "Open a table, and send its link to your friends.";
  byId("name-limit").after(
    action("Open a table", () => open("game"), "main"),
    action("Keep score", () => open("sheet")),
    make("hr", ""),
  );
  byId("join").className = "";
}
onSubmit("entry", () => (mayOpen && !typedIn("code") ? open("game") : join(false)));
byId("spectate").onclick = () => join(true);
for (const id of ["entry", "details", "code-field"]) byId(id).hidden = false;
