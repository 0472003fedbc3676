// Changing a turn, a player or the game. Each change is a line that the keyboard could type.

import { action, input, make, points } from "./dom.js";
import { close, field, form, goalField, moveUp, open, send } from "./forms.js";
import { of, seen } from "./screen.js";
import { setUp } from "./setup.js";
import { qrCode } from "./sharing.js";

/** @import {Cell, Scene} from "../../types.js" */

/** @type {Scene} */
let scene;
const list = make("ol", "");
const quoted = JSON.stringify;
const inPlay = () => scene.view.phase !== "over"; // or the host would refuse

/** @param {Scene} latest */
export function show(latest) {
  const before = scene;
  scene = latest;
  if (before?.room.game !== scene.room.game) close();
  if (before?.view !== scene.view) drawList();
}

/** @param {string} move */
function enter(move, meantFor = seen(), then = close) {
  send({ type: "move", ...meantFor, move }, then);
}

/** @param {Cell} cell @param {number} seat @param {string} round */
export function mendTurn(cell, seat, round) {
  const opened = of(scene);
  const place = scene.view.sheet.findIndex((row) => row.cells[seat] === cell);
  // Later turns may be entered meanwhile. That is no matter while this one is as it was.
  const same = () => quoted(scene.view.sheet[place]?.cells[seat]) === quoted(cell);
  /** @param {string} total */
  const edit = (total) => enter(`edit ${cell.turn} ${total}`, same() ? seen() : opened);
  const total = cell.points ? points(cell.points) : "";
  open(
    `${scene.view.players[seat].name}, ${round}`,
    form(field("right", "Points for this turn", total), "Save", edit, "main"),
    action("It was a farkle", () => edit("farkle"), "bad"),
    make(
      "small",
      "",
      "Scores under the wrong names? Remove or add a turn, and the later ones move along.",
    ),
    action("Remove this turn", () => enter(`delete ${cell.turn}`, opened)),
    form(field("missed", "Missed turn before it"), "Add turn", (typed) =>
      enter(`insert ${cell.turn} ${typed}`, opened),
    ),
  );
}

/** @param {number} seat */
export function mendPlayer(seat) {
  const { name, score, left, playing } = scene.view.players[seat];
  const [who, opened] = [quoted(name), seen()];
  const rename = (/** @type {string} */ typed) => enter(`rename ${who} ${quoted(typed)}`);
  const adjust = (/** @type {string} */ typed) => enter(`adjust ${who} to ${typed}`, opened);
  const changes = [
    form(field("score", "Score", points(score)), "Change", adjust),
    playing ? action("Skip this turn", () => enter("skip", opened)) : "",
    left
      ? action("Bring back", () => enter(`add ${who}`))
      : action("Remove from the game", () => enter(`remove ${who}`), "bad"),
  ];
  open(
    name,
    form(field("right-name", "Name", name), "Rename", rename),
    ...(inPlay() ? changes : []),
  );
}

function drawList() {
  const { players, order } = scene.view;
  let above = "";
  list.replaceChildren(
    ...order.map((seat) => {
      const { name, left, note } = players[seat];
      const move = `move ${quoted(name)} before ${above}`;
      const movable = above && !left && inPlay();
      if (!left) above = quoted(name);
      return make(
        "li",
        "",
        action(left ? `${name} (${note})` : name, () => mendPlayer(seat)),
        moveUp(name, movable ? () => enter(move, seen(), () => {}) : null),
      );
    }),
  );
}

export function mendGame() {
  const { sheet } = scene;
  /** @param {string} name */
  const add = (name) => enter(`add ${quoted(name)}`, seen(), () => (input("add-name").value = ""));
  open(
    "Players and game",
    list,
    inPlay() ? form(field("add-name", "New player"), "Add", add) : "",
    form(goalField(sheet?.target), "Change", (typed) => enter(`target ${typed}`)),
    make("details", "", make("summary", "bold", "Show the code for another phone"), qrCode()),
    action("Redo what was undone", () => enter("redo")),
    sheet?.set_up ? action("New sheet", newSheet) : "",
    inPlay() ? action("End the game now", () => enter("end"), "bad") : "",
  );
}

export function newSheet() {
  if (scene.sheet?.set_up) setUp(scene.sheet.set_up);
}
