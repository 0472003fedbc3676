// The cloth: whose turn it is, the dice or the number pad, and the buttons that make a move.

import { drawEnding } from "./board.js";
import { anyPicked, currentPick, drawDice, faceName, toggle } from "./dice.js";
import { button, byId, fill, input, line, make, onSubmit, plain, points, write } from "./dom.js";

/** @import {Line, Scene, Send} from "./types.js" */

const SETTLING_TIME = 500; // a second tap within this long was meant for the move before
const MY_MOVE = ["pick", "offer"];
const WORDS = ["take", "fresh", "farkle", "undo"]; // buttons whose id is their move

/** @type {Scene} */
let scene;
/** @type {Send} */
let send;
/** @type {Line | null} a hint or a refusal, shown until something else happens */
let remark = null;
let moveId = "";
let connected = false;
let wasMyTurn = false;
let awaiting = false; // the host's answer to a move
let settling = 0;
let deadline = 0;
let typedFor = 0; // the move that was due when the total was begun

/** @param {Send} sender */
export function listen(sender) {
  send = sender;
  button("keep").onclick = () => move(currentPick(scene)?.keep.command);
  button("bank").onclick = () => move(toBank()?.command);
  for (const word of WORDS) button(word).onclick = () => move(word);
  button("hint").onclick = () => {
    send({ type: "hint" });
    hint(scene.view.number, "Working it out. The first hint can take a while.");
  };
  button("again").onclick = () => send({ type: "vote" });
  for (const key of byId("digits").querySelectorAll("button")) {
    if (key.value) key.onclick = () => type(input("total").value + key.value);
  }
  button("erase").onclick = () => type(input("total").value.slice(0, -1));
  input("total").onbeforeinput = beginTotal;
  input("total").oninput = touched;
  onSubmit("pad", () => button("enter").disabled || move(input("total").value, typedFor));
  addEventListener("keydown", shortcut);
  setInterval(drawClock, 250);
}

/** @param {Scene} latest */
export function show(latest) {
  const { view, room } = latest;
  const id = `${room.game} ${view.number}`;
  if (id !== moveId) {
    if (awaiting) input("total").value = "";
    else if (room.scoring && moveId) settle(); // another phone got there first
    [moveId, remark, awaiting] = [id, null, false];
  }
  if (room.paused) remark = null; // it would hide the reason for the wait
  scene = latest;
  connected = true;
  deadline = room.clock === null ? 0 : performance.now() + 1000 * room.clock;
  draw();
  callPlayer();
}

export function disconnect() {
  [connected, awaiting] = [false, false];
  if (scene) draw();
}

/** @param {string} text why the last move was not made */
export function reject(text) {
  if (typedFor !== scene.view.number) input("total").value = "";
  [remark, awaiting] = [line(text, "warning"), false];
  draw();
}

/**
 * @param {number} number
 * @param {string} text
 */
export function hint(number, text) {
  if (number === scene.view.number) remark = line(text, "hot");
  draw();
}

/** @param {string | null | undefined} command */
function move(command, number = scene.view.number) {
  if (!command) return;
  send({ type: "move", game: scene.room.game, number, move: command });
  awaiting = true;
  settle();
  draw();
}

function settle() {
  clearTimeout(settling);
  settling = setTimeout(() => {
    settling = 0;
    draw();
  }, SETTLING_TIME);
}

/** The player has looked at what is showing, so their next tap is no accident. */
function touched() {
  clearTimeout(settling);
  [settling, remark] = [0, null];
  draw();
}

/** @param {number} index */
function tapDie(index) {
  toggle(index);
  touched();
}

function beginTotal() {
  if (!input("total").value) typedFor = scene.view.number;
}

/** @param {string} text */
function type(text) {
  beginTotal();
  input("total").value = text.slice(0, input("total").maxLength);
  touched();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const elsewhere = event.target instanceof Element && event.target.closest("input, dialog");
  if (elsewhere || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (scene?.view.phase === "enter" && /^\d$/.test(event.key)) input("total").focus();
  if (scene?.view.phase !== "pick") return;
  const key = event.key.toLowerCase();
  if (key === "k") button("keep").click();
  if (key === "b") button("bank").click();
  byId("dice").querySelectorAll("button")[Number(key) - 1]?.click();
}

/** With no dice picked, Bank takes all that score. */
function toBank() {
  return (anyPicked() ? currentPick(scene) : scene.view.picks[0])?.bank;
}

function draw() {
  const { view, room } = scene;
  const { phase } = view;
  const dice = !["lobby", "enter", "over"].includes(phase);
  const parts = {
    invite: phase === "lobby",
    pad: phase === "enter",
    ending: phase === "over",
    dice,
    turn: dice,
    advice: phase !== "lobby" && (phase !== "over" || remark !== null),
  };
  for (const [id, shown] of Object.entries(parts)) byId(id).hidden = !shown;
  byId("play").classList.toggle("mine", MY_MOVE.includes(phase) && !room.scoring);
  write("headline", view.throw?.headline ?? view.status);
  const stake = view.throw?.stake ?? 0;
  byId("stake").replaceChildren(...(stake ? [make("b", "", points(stake)), " at stake"] : []));
  if (phase === "over") drawEnding(view);
  drawDice(scene, tapDie);
  drawPreview();
  drawButtons();
  drawClock();
}

function drawPreview() {
  const { view, room } = scene;
  const pick = currentPick(scene);
  let words = pick?.keep.line ?? view.status;
  if (view.phase === "pick" && anyPicked() && !pick) {
    words = line("Those dice can’t be set aside.", "warning");
  } else if (!connected || (view.phase === "wait" && !room.paused)) {
    words = line(""); // the banner or the headline says what the wait is for
  }
  write("preview", remark ?? words);
  fill(byId("risk"), pick?.risk ?? 0).hidden = !pick || remark !== null;
}

function drawButtons() {
  const { view, room, lobby, me } = scene;
  const offered = view.buttons.map(({ command }) => command);
  // Between a player's turns these stay in place, so that nothing jumps under a thumb.
  const waiting = view.phase === "wait" && me.seat !== null;
  const resting = waiting ? ["keep", "bank", room.hints && "hint"] : [];
  const busy = !connected || awaiting || settling !== 0;
  for (const each of byId("actions").querySelectorAll("button")) {
    each.hidden = !offered.includes(each.id) && !resting.includes(each.id);
    each.disabled = busy || waiting;
  }
  button("enter").disabled = busy;
  button("again").disabled ||= lobby.votes.includes(me.name);
  const [take, fresh] = view.offer;
  const choices = { keep: currentPick(scene)?.keep, bank: toBank(), take, fresh };
  for (const [id, choice] of Object.entries(choices)) {
    button(id).disabled ||= !choice?.command;
    byId(`${id}-label`).textContent = choice?.label.replace(`${id} `, "") ?? "";
  }
}

function drawClock() {
  const left = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
  const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  write("clock", line(text));
  byId("clock").hidden = !deadline || !connected;
  byId("clock").classList.toggle("late", left <= 10);
}

/** Tell a player who is not looking, or can't see, that the table wants them. */
function callPlayer() {
  const { view, me } = scene;
  const myMove = MY_MOVE.includes(view.phase);
  const myTurn = me.seat !== null && view.players[me.seat].playing;
  if (myTurn && !wasMyTurn) navigator.vibrate?.([120, 60, 120]);
  wasMyTurn = myTurn;
  document.title = myTurn ? "Your turn · Farkle" : "Farkle";
  const faces = view.phase === "pick" ? view.throw?.dice.map((die) => faceName(die.face)) : null;
  const headline = view.throw && view.phase !== "wait" ? plain(view.throw.headline) : "";
  write("announcer", line(faces ? `${headline}. You threw ${faces.join(", ")}.` : headline));
  // The button that had the focus has been switched off, or has gone.
  const focus = document.activeElement;
  if (myMove && (focus === document.body || focus?.matches(":disabled, [hidden]"))) {
    byId("headline").focus({ preventScroll: true });
  }
}
