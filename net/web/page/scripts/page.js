// Getting to the table, and passing what the host sends to the parts that draw it.
// The page knows no rules: it shows a view, and sends back moves that the view offered.

import "./awake.js";
import { drawCard, drawInvite, drawScores } from "./board.js";
import {
  button,
  byId,
  closeUnless,
  dialog,
  facts,
  input,
  line,
  onSubmit,
  showDialog,
  typedIn,
  write,
} from "./dom.js";
import { askForName, refuse, typedName } from "./entry.js";
import * as hosting from "./hosting.js";
import { Link } from "./link.js";
import { offerDice } from "./loadout.js";
import { catchUp, log } from "./log.js";
import { abandon, ask, connect, pending, resend, settle } from "./requests.js";
import {
  choose,
  code,
  follow,
  hasSeatHere,
  remember,
  seat,
  server,
  split,
  useCode,
} from "./seat.js";
import { download, drawSharing } from "./sharing.js";
import { drawSofa } from "./sofa.js";
import { sound } from "./sounds.js";
import * as turn from "./turn.js";

/** @import {Message, Scene, JoinForm} from "../../types.js" */

/** @type {Record<string, number>} seconds until the page tries again by itself */
const DELAYS = { ...facts.retry_after, ...facts.door_delays };
const WAIT = facts.not_let_in_yet;
const FROM_THE_MENU = ["name", "sit", "watch"];
/** @type {Record<string, string>} the reasons that are worth telling while the host is asked */
const WHY_ASK = {
  taken: "If that is not you, choose another.",
  moved: "Your seat was last used from another address.",
  locked: "",
};
/** @type {Record<string, string>} */
const ADVICE = {
  table: "That is not this table’s code. Check it, or join without one to ask the host.",
  sheet: "This is a score sheet. To write on it, scan the QR code on the scorekeeper’s screen.",
  wait: "Trying again soon…",
  busy: "Trying again…",
  locked: WAIT,
  name: "Try a shorter or a plainer one.",
  full: "You can still watch.",
};

/** @param {string} reason */
function explain(reason, advice = ADVICE) {
  const meaning = facts.refusals[reason]?.replace("{name}", () => seat.name);
  return [meaning, advice[reason]].join(" ").trim();
}

// A proxy may log addresses, so on a server the secret after the four letters goes in the hello.
const link = new Link(() => `code=${server ? split(code)[0] : code}`, heard, lost);

let joining = hasSeatHere();
let complaint = ""; // about a code that was wrong
let closed = false; // the host said goodbye
let scene = /** @type {Scene} */ ({});

/** @param {Message} message */
function heard(message) {
  switch (message.type) {
    case "sign":
      return greet(message);
    case "welcome":
      return resend();
    case "refused":
      return refused(message.reason, message.text, message.asking);
    case "update":
      return update(message.parts);
    case "receipt":
      return answered(message.request, message.refusal);
    case "log":
      return catchUp(message.run, message.lines);
    case "note":
    case "rejected":
      return warn(message.text);
    case "save":
      return download(message);
    case "moved":
      link.hangUp();
      return follow(message);
    case "bye":
      closed = true;
  }
}

/** A score sheet shows no log, so it has a line for this, which a tap clears. @param {string} text */
function warn(text) {
  if (scene.room?.scoring) write("notice", line(text));
  else log([line(text, "warning")]);
}

/** A score sheet has no seats, so it asks for no name. @param {JoinForm} sign */
function greet({ title, players, scoring }) {
  closed = false;
  byId("offline").textContent = "";
  byId("about").textContent = `${title} · ${players || "nobody"} at the table`;
  if (!joining && !scoring) return askAgain("", complaint);
  const { token, name, watch } = seat;
  const secret = (server && split(code)[1]) || undefined;
  const hello = { type: "hello", version: facts.version, token, name, watch, secret };
  link.send(hello);
}

/** Unlike a terminal it can't exit, so it waits. @param {string} reason */
function refused(reason, text = "", asking = false) {
  if (reason === "kicked") remember({ known: false }); // keep the token, so the host knows them
  if (asking)
    return showForm(`${reason in WHY_ASK ? explain(reason, WHY_ASK) : ""} ${WAIT}`.trim());
  // Only a score sheet turns away someone who has no code, instead of asking its host.
  const shown = reason === "table" ? "sheet" : reason;
  const noTable = facts.no_table.includes(reason);
  if (server && (noTable || shown === "sheet")) {
    // The token is kept, in case it was only a typo in the link.
    if (seat.code) remember({ code: split(code)[0], left: true });
    if (noTable && scene.view) askAgain("", facts.table_removed);
    else askAgain(shown, text);
    return import("./front.js");
  }
  if (server && reason in facts.retry_after) {
    link.dialIn(1000 * DELAYS[reason]);
    return lost(text ? `${text} Trying again…` : explain(reason));
  }
  if (reason === "table" && code) {
    useCode(""); // each try of a wrong code counts against the table
    complaint = explain(reason);
    joining = false;
    return link.dial();
  }
  askAgain(shown, text);
  if (reason in DELAYS) {
    joining = hasSeatHere();
    link.dialIn(1000 * DELAYS[reason]);
  }
}

/** Hang up, and show the form. @param {string} reason */
function askAgain(reason, text = "") {
  link.hangUp();
  joining = false;
  showForm(explain(reason) || text);
  byId("details").hidden = reason === "sheet";
}

/** @param {string} why */
function showForm(why) {
  abandon();
  refuse(why);
  byId("code-field").hidden = Boolean(code);
  byId("offline").textContent = "";
  if (byId("entry").hidden) input("name").value = seat.name;
  dialog("more").close();
  hosting.show({ controls: null, next_game: null });
  showTable(false);
}

/** @param {boolean} seated */
function showTable(seated) {
  byId("entry").hidden = seated;
  byId("table").hidden = byId("menu").hidden = !seated;
}

/** @param {boolean} watch */
function join(watch) {
  const name = typedName(watch);
  complaint = "";
  if (!code && typedIn("code")) {
    useCode(typedIn("code"));
    joining = false;
    if (!name) return link.dial();
  }
  if (!name) return askForName();
  refuse("");
  // Before the host hears of it, so that a reload can't lose the seat.
  remember({ code, ...choose(seat, name, watch) });
  joining = true;
  link.dial();
}

function lost(why = "") {
  if (closed && !server) why = "The host has closed the table. Wait, or scan a new host’s code.";
  byId("offline").textContent = why || facts.connection_lost;
  turn.disconnect();
}

/** @param {Partial<Scene>} parts */
function update(parts) {
  const told = scene.room?.notice ?? "";
  scene = { ...scene, ...parts };
  const { me, room } = scene;
  if (room.notice !== told) warn(room.notice);
  showTable(true);
  if (parts.me && !room.scoring) remember({ name: me.name, watch: !me.wants_seat, known: true });
  if (parts.me && server) remember({ code, sheet: room.scoring, seen: Date.now(), left: false });
  if (parts.card) drawCard(parts.card);
  if (parts.invite) drawInvite(parts.invite);
  turn.show(scene);
  hosting.show(scene);
  sound(scene);
  draw();
  drawScores(scene);
}

/**
 * Every refusal is shown beside whatever was tapped.
 * @param {string} id
 * @param {string} refusal
 */
function answered(id, refusal) {
  const request = settle(id);
  hosting.answered(request, refusal);
  const type = request?.type ?? "";
  if (type === "leave") {
    remember({ left: true });
    return askAgain("");
  }
  if (["say", "download"].includes(type) && refusal) warn(refusal);
  if (FROM_THE_MENU.includes(type)) closeUnless("more", refusal);
  if (type === "choosedice") closeUnless("loadout", refusal);
  if (request && "game" in request) turn.answered(refusal); // it was meant for a screen
  draw();
}

/** Draws the host's last scene, and the requests that it has yet to answer. */
function draw() {
  if (!scene.view) return;
  const { me, room, view } = scene;
  write("title", room.round ? line(room.round, "bold") : line(view.title));
  byId("table").classList.toggle("scoring", room.scoring);
  byId("log").hidden = byId("chat").hidden = room.scoring;
  for (const id of ["rename", "new-name-limit", "swap", "leave"]) byId(id).hidden = room.scoring;
  byId("talk").hidden = room.scoring && !scene.hint;
  byId("me").textContent = me.name || "More";
  byId("swap").textContent = me.wants_seat ? "Watch the next game" : "Play in the next game";
  const busy = pending(...FROM_THE_MENU, "leave").length > 0;
  for (const id of ["swap", "leave", "set-name"]) button(id).disabled = busy;
  const unsent = pending("say").map(({ text }) => text);
  write("unsent", line(unsent.length ? `Sending: ${unsent.join(" · ")}` : ""));
  turn.draw();
  drawSofa(scene);
  drawSharing(scene);
  offerDice(scene);
}

onSubmit("entry", () => join(false));
button("spectate").onclick = () => join(true);
byId("notice").onclick = () => warn("");
button("open-rules").onclick = () => showDialog("rules");
button("open-more").onclick = () => showDialog("more");
button("swap").onclick = () => ask({ type: scene.me.wants_seat ? "watch" : "sit" });
button("leave").onclick = () => ask({ type: "leave" });
onSubmit("rename", () => ask({ type: "name", name: typedIn("new-name") }));
input("message").maxLength = facts.longest_chat;
onSubmit("chat", () => {
  const text = typedIn("message");
  input("message").value = "";
  if (text) ask({ type: "say", text });
});
addEventListener("hashchange", () => location.reload());
// Without a listener for touches, an iPhone does not show a button as pressed.
document.body.addEventListener("touchstart", () => {}, { passive: true });

connect(link, draw);
turn.listen();
if (server && !code) import("./front.js");
else link.dial();
