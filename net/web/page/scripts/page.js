// Getting to the table, and passing what the host sends to the parts that draw it.
// The page knows no rules: it shows a view, and sends back moves that the view offered.

import { drawCard, drawInvite, drawScores, drawSheet, log } from "./board.js";
import { button, byId, dialog, input, line, onSubmit, recall, store, write } from "./dom.js";
import { Link } from "./link.js";
import * as turn from "./turn.js";

/** @import {Message, Scene, Send} from "./types.js" */
/** @typedef {{code: string, token: string, name: string, watch: boolean}} Seat */

const ASKING_DELAY = 1000;
/** @type {Record<string, string>} */
const REFUSALS = {
  table: "That is not this table’s code. Scan the host’s screen, or type the room code.",
  wait: "Too many wrong codes. Wait ten seconds, and try again.",
  name: "That name can’t be shown. Try a shorter or a plainer one.",
  taken: "Somebody here has that name.",
  full: "Every seat is taken, but you can watch.",
  crowded: "There is no room for another spectator.",
  locked: "The host has locked the table. Ask them to let you in, and then join again.",
  kicked: "The host has removed you from this table.",
  replaced: "Your seat is open in another tab, or on another device.",
};

const code = location.hash.slice(1).toUpperCase();
const link = new Link(`ws://${location.host}/table?code=${encodeURIComponent(code)}`, heard, lost);
/** @type {Send} */
const send = (message) => link.send(message);

/** @type {Seat} */
const stored = recall("seat");
/** @type {Seat} */
const seat = { ...stored, code, token: stored.token ?? newToken() };
let joining = stored.code === code && Boolean(stored.name);
let closed = false; // the host said goodbye
let scene = /** @type {Scene} */ ({});

function newToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {Message} message */
function heard(message) {
  switch (message.type) {
    case "sign":
      return greet(message.title, message.scoring);
    case "refused":
      return message.asking ? askForSeat() : askAgain(message.reason, message.text);
    case "update":
      return update(message.parts);
    case "log":
      return log(message.lines, message.fresh);
    case "note":
      return log([line(message.text, message.warning ? "warning" : "faint")]);
    case "hint":
      return turn.hint(message.number, message.text);
    case "rejected":
      return turn.reject(message.text);
    case "bye":
      closed = true;
  }
}

/**
 * @param {string} title
 * @param {boolean} scoring a score sheet has no seats, so it asks for no name
 */
function greet(title, scoring) {
  closed = false;
  byId("offline").textContent = "";
  byId("about").textContent = title;
  if (!joining && !scoring) return askAgain("");
  const { token, name = "", watch = false } = seat;
  send({ type: "hello", version: 1, token, name, watch });
}

/** The name is an absent player's, whose token this browser lacks. The host may let it in. */
function askForSeat() {
  const advice = `If you are ${seat.name}, wait for the host to let you in. If not, choose another.`;
  showForm(`That name has a seat already. ${advice}`, false);
  link.dialIn(ASKING_DELAY);
}

/** Hang up, and show the form. @param {string} reason */
function askAgain(reason, text = "") {
  link.hangUp();
  joining = false;
  const noCode = ["table", "wait"].includes(reason);
  showForm(noCode && !code ? "" : (REFUSALS[reason] ?? text), noCode);
}

/**
 * @param {string} why
 * @param {boolean} noCode it is the room code that is wanted, and not yet a name
 */
function showForm(why, noCode) {
  write("refusal", line(why));
  byId("code-field").hidden = !noCode;
  byId("name-field").hidden = byId("spectate").hidden = noCode;
  byId("offline").textContent = "";
  showTable(false);
}

/** @param {boolean} seated */
function showTable(seated) {
  byId("entry").hidden = seated;
  byId("table").hidden = byId("menu").hidden = !seated;
}

/** @param {boolean} watch */
function join(watch) {
  if (!byId("code-field").hidden) {
    history.replaceState(null, "", `#${input("code").value.replaceAll(/\W/g, "")}`);
    return location.reload();
  }
  seat.name = input("name").value.trim() || (watch ? "Spectator" : "");
  byId("refusal").textContent = seat.name ? "" : "Type your name first.";
  if (!seat.name) return input("name").focus();
  [seat.watch, joining] = [watch, true];
  store("seat", seat); // before the host hears of it, so that a reload can't lose the seat
  link.dial();
}

function lost() {
  byId("offline").textContent = closed
    ? "The host has closed the table. Wait, or scan a new host’s code."
    : "Out of touch with the host. Reconnecting…";
  turn.disconnect();
}

/** @param {Partial<Scene>} parts */
function update(parts) {
  scene = { ...scene, ...parts };
  const { scoring } = scene.room;
  showTable(true);
  byId("title").textContent = scene.view.title;
  byId("table").classList.toggle("scoring", scoring);
  byId("sheet").hidden = !scoring;
  byId("talk").hidden = byId("open-more").hidden = scoring;
  if ((parts.me || parts.lobby) && !scoring) {
    const [{ name }, lobby] = [scene.me, scene.lobby];
    [seat.name, seat.watch] = [name, !lobby.seated.includes(name) && !lobby.waiting.includes(name)];
    store("seat", seat);
    byId("me").textContent = seat.name;
    byId("swap").textContent = seat.watch ? "Sit in the next game" : "Watch the next game";
  }
  if (parts.card) drawCard(parts.card);
  if (parts.invite) drawInvite(parts.invite);
  turn.show(scene);
  drawScores(scene);
  if (scoring && parts.view) drawSheet(scene.view);
}

/** @param {Parameters<Send>[0]} message */
function sendFromMenu(message) {
  send(message);
  dialog("more").close();
}

onSubmit("entry", () => join(false));
button("spectate").onclick = () => join(true);
button("open-rules").onclick = () => dialog("rules").showModal();
button("open-more").onclick = () => dialog("more").showModal();
button("swap").onclick = () => sendFromMenu({ type: seat.watch ? "sit" : "watch" });
onSubmit("rename", () => sendFromMenu({ type: "name", name: input("new-name").value }));
button("leave").onclick = () => {
  sendFromMenu({ type: "leave" });
  input("name").value = seat.name;
  seat.name = "";
  store("seat", seat);
  askAgain("");
};
onSubmit("chat", () => {
  const message = { type: "say", text: input("message").value };
  if (message.text.trim() && link.send(message)) input("message").value = "";
});
addEventListener("hashchange", () => location.reload());

input("name").value = stored.name ?? "";
turn.listen(send);
link.dial();
