// The green playing area: whose turn it is, the dice or the number pad, and the buttons that make a move.

import { drawEnding } from "./board.js";
import { anyPicked, currentPick, drawDice, faceName, pickedKey, toggle } from "./dice.js";
import {
  button,
  byId,
  facts,
  fill,
  input,
  line,
  make,
  onSubmit,
  plain,
  points,
  write,
} from "./dom.js";
import * as faces from "./faces.js";
import * as forms from "./forms.js";
import * as pad from "./pad.js";
import { ask, pending } from "./requests.js";
import * as screen from "./screen.js";
import * as sheet from "./sheet.js";
import { myTurn } from "./sounds.js";

/** @import {Preview, Scene} from "../../types.js" */

const WORDS = ["take", "fresh", "farkle", "undo"]; // buttons whose id is their move

/** @type {Scene} */
let scene;
let refusal = ""; // of the last tap, shown until something else happens
let connected = false;
let deadline = 0;

export function listen() {
  onTap("keep", () => choose(currentPick(scene)?.keep));
  onTap("bank", () => choose(toBank()));
  for (const word of WORDS) onTap(word, () => move(word));
  onTap("hint", () => ask({ type: "hint", ...screen.seen() }));
  onTap("again", () => ask({ type: "again", ...screen.seen() }));
  onSubmit("pad", enterTotal);
  pad.listen(touched);
  faces.listen(touched, move);
  forms.listen(draw);
  screen.listen(() => scene && draw());
  addEventListener("keydown", shortcut);
  setInterval(drawClock, 250);
}

/** @param {Scene} latest */
export function show(latest) {
  // Clear the refusal on a pause too, or it would hide the words that explain the pause.
  if (screen.arrive(latest) || latest.room.paused) refusal = "";
  if (latest.view.phase === "over") pad.clear();
  scene = latest;
  connected = true;
  const { clock } = scene.room;
  deadline = clock === null ? 0 : performance.now() + 1000 * clock;
  draw();
  callPlayer();
}

export function disconnect() {
  connected = false;
  if (scene) draw();
}

/** @param {string} why the request was refused, if it was */
export function answered(why) {
  refusal = forms.answered(why);
  if (why) screen.unsettle();
  pad.answered();
}

/**
 * @param {string} id
 * @param {() => void} act
 */
function onTap(id, act) {
  button(id).onclick = (click) => {
    if (!screen.straddles(click)) act();
  };
}

/** A move that the rules forbid can still be tapped, to learn why. @param {Preview} [choice] */
function choose(choice) {
  if (choice?.command) return move(choice.command);
  refusal = choice ? plain(choice.line) : "";
  draw();
}

function enterTotal() {
  if (button("enter").disabled) return;
  const total = pad.total();
  if (total.text) return move(total.text, total.screen);
  refusal = "Type the turn’s total first, or tap Farkle.";
  draw();
}

/** @param {string} command */
function move(command, meantFor = screen.seen()) {
  pad.clear();
  refusal = "";
  ask({ type: "move", ...meantFor, move: command });
}

function touched() {
  screen.touched();
  refusal = "";
  draw();
}

/** @param {number} index */
function tapDie(index) {
  toggle(index);
  touched();
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const typing = event.target instanceof Element && event.target.closest("input, dialog");
  if (typing && typing !== input("total")) return;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const digit = digitOf(event);
  if (scene?.view.phase === "enter" && digit && (!typing || digit !== event.key)) {
    event.preventDefault();
    if (faces.showing()) return faces.add(Number(digit));
    pad.append(digit);
    input("total").focus();
  }
  if (scene?.view.phase !== "pick") return;
  const key = event.key.toLowerCase();
  if (key === "k") button("keep").click();
  if (key === "b") button("bank").click();
  if (digit) byId("dice").querySelectorAll("button")[Number(digit) - 1]?.click();
}

/** A French keyboard's top row gives digits only with Shift. @param {KeyboardEvent} event */
function digitOf({ key, code, shiftKey }) {
  if (/^\d$/.test(key)) return key;
  return shiftKey ? undefined : /^Digit(\d)$/.exec(code)?.[1];
}

/** With no dice picked, Bank takes all that score. */
function toBank() {
  return (anyPicked() ? currentPick(scene) : scene.view.picks[0])?.bank;
}

export function draw() {
  const { view, room } = scene;
  const { phase } = view;
  const playing = !view.between_games && phase !== "enter";
  const parts = {
    pad: phase === "enter",
    ending: phase === "over",
    dice: playing || (phase === "over" && Boolean(view.throw?.dice.length)),
    turn: playing,
    advice: phase !== "lobby" && (phase !== "over" || refusal !== ""),
  };
  for (const [id, shown] of Object.entries(parts)) byId(id).hidden = !shown;
  byId("play").classList.toggle("mine", view.my_move && !room.scoring);
  byId("play").dataset.phase = phase;
  write("headline", view.throw?.headline ?? view.status);
  const stake = view.throw?.stake ?? 0;
  byId("stake").replaceChildren(...(stake ? [make("b", "", points(stake)), " at stake"] : []));
  if (phase === "over") drawEnding(scene);
  drawDice(scene, tapDie);
  drawButtons();
  drawPreview();
  drawHint();
  drawClock();
}

function drawPreview() {
  const { view, room } = scene;
  const pick = currentPick(scene);
  let words = pick?.keep.line ?? view.status;
  if (view.phase === "pick" && anyPicked() && !pick) {
    words = scene.refusals[pickedKey(scene)] ?? line("");
  } else if (!connected || (view.phase === "wait" && !room.paused)) {
    words = line(""); // the banner or the headline says what the wait is for
  }
  const stake = faces.showing() && view.throw?.stake;
  if (stake) words = line(`${points(stake)} at stake`, "points");
  if (room.scoring && pending("move").length) words = forms.SENDING;
  write("preview", refusal ? line(refusal, "warning") : words);
  fill(byId("risk"), pick?.risk ?? 0).hidden = !pick || refusal !== "";
}

function drawHint() {
  const progress = scene.hint?.progress ?? null;
  byId("tip").hidden = !scene.hint;
  write("tip-text", line(scene.hint?.text ?? "", "hot"));
  fill(byId("solving"), progress ?? 0).hidden = progress === null;
}

function drawButtons() {
  const { view, room, lobby, me } = scene;
  const offered = view.buttons.map(({ command }) => command);
  // Between a player's turns the buttons stay in place, so that nothing jumps under a thumb.
  const waiting = view.phase === "wait" && me.seat !== null;
  const resting = waiting ? [...room.resting] : [];
  if (room.scoring) resting.push("undo");
  const busy = !connected || screen.awaited() || !screen.steady();
  for (const each of byId("actions").querySelectorAll("button")) {
    each.hidden = !offered.includes(each.id) && !resting.includes(each.id);
    each.disabled = busy || !offered.includes(each.id);
  }
  button("enter").disabled = busy;
  button("again").disabled ||= lobby.votes.includes(me.name);
  const [take, fresh] = view.offer;
  const choices = { keep: currentPick(scene)?.keep, bank: toBank(), take, fresh };
  for (const [id, choice] of Object.entries(choices)) {
    button(id).disabled ||= !choice;
    const label = choice?.command === null ? "why not?" : choice?.label;
    byId(`${id}-label`).textContent = label?.replace(`${id} `, "") ?? "";
  }
  button("bank").classList.toggle("main", choices.bank?.command !== null);
  sheet.draw(scene, busy);
}

/** It ticks between messages. @param {number} seconds */
export function clockText(seconds) {
  const left = Math.ceil(seconds);
  return `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
}

function drawClock() {
  const left = Math.max(0, (deadline - performance.now()) / 1000);
  write("clock", line(clockText(left)));
  byId("clock").hidden = !deadline || !connected;
  byId("clock").classList.toggle("late", left <= facts.hurry);
}

/** Tell a player who is not looking, or can't see, that the table wants them. */
function callPlayer() {
  const { view } = scene;
  const myMove = view.my_move && view.phase !== "enter"; // the pad keeps its focus
  document.title = myTurn(scene) ? "Your turn · Farkle" : "Farkle";
  const thrown = view.phase === "pick" ? view.throw?.dice.map((die) => faceName(die.face)) : null;
  const headline = view.throw && view.phase !== "wait" ? plain(view.throw.headline) : "";
  write("announcer", line(thrown ? `${headline}. You threw ${thrown.join(", ")}.` : headline));
  // Move the focus if the button that had it is now disabled or hidden.
  const focus = document.activeElement;
  if (myMove && (focus === document.body || focus?.matches(":disabled, [hidden]"))) {
    byId("headline").focus({ preventScroll: true });
  }
}
