// Short tunes for your turn, a farkle and a win, and a buzz for your turn.

import { input } from "./dom.js";
import { whenUsed } from "./switches.js";

/** @import {Scene} from "../../types.js" */

const TUNES = { turn: [659, 880], farkle: [392, 330, 262], win: [523, 659, 784, 1047] }; // hertz
const BEAT = 0.14; // seconds

/** @type {AudioContext | undefined} */
let audio;
/** @type {Scene | undefined} */
let before;
let quietAt = 0;

whenUsed("sounds", (on) => {
  if (!on) return;
  audio ??= new AudioContext();
  audio.resume();
});
input("sounds").onchange = () => audio?.resume().then(() => play(TUNES.turn));

/** @param {Scene} scene */
export function sound(scene) {
  if (before) playNews(scene, before);
  if (myTurn(scene) && myTurn(scene) !== (before && myTurn(before))) {
    navigator.vibrate?.([120, 60, 120]);
    if (before) play(TUNES.turn);
  }
  before = scene;
}

/** A player hears their own farkles and wins. A screen with no seat plays everyone's.
 * @param {Scene} scene @param {Scene} was */
function playNews({ view, race, me, room }, was) {
  const [number, seat] = race.farkle ?? [0, 0];
  const same = room.game === was.room.game;
  const further = !same || view.number > was.view.number; // and not an undo
  const fresh = number > (same ? (was.race.farkle?.[0] ?? 0) : 0);
  if (further && fresh && (me.seat ?? seat) === seat) play(TUNES.farkle);
  const won = me.seat === null ? view.phase === "over" : view.players[me.seat].winner;
  if (won && was.view.phase !== "over") play(TUNES.win);
}

/** Names the turn, if it is this player's. @param {Scene} scene */
export function myTurn({ view, me, room }) {
  return me.seat !== null && view.my_turn ? `${room.game} ${view.my_turn}` : "";
}

/** @param {number[]} notes */
function play(notes) {
  // A tune given to a suspended context would be heard much later.
  if (audio?.state !== "running" || !input("sounds").checked) return;
  let at = Math.max(audio.currentTime, quietAt);
  for (const frequency of notes) {
    const note = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setTargetAtTime(0.4, at, 0.005).setTargetAtTime(0, at + 0.06, 0.07);
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop(at + 0.6);
    at += BEAT;
  }
  quietAt = at + BEAT;
}
