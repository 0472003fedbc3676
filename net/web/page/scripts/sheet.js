// The score sheet, where a tap on any turn or name changes it.

import { follow, seats, tableRow } from "./board.js";
import { action, button, byId, make, points } from "./dom.js";
import * as faces from "./faces.js";
import * as forms from "./forms.js";
import * as mend from "./mend.js";

/** @import {Cell, Scene, View} from "../../types.js" */

/** @type {View | undefined} */
let drawn;

button("open-players").onclick = mend.mendGame;
button("new-sheet").onclick = mend.newSheet;

/** @param {Scene} scene @param {boolean} busy no entry can be made just now */
export function draw(scene, busy) {
  const { view, room } = scene;
  const [blank, before] = [view.phase === "lobby", drawn];
  drawn = view;
  byId("sheet").hidden = byId("open-players").hidden = !room.scoring || blank;
  faces.draw(scene, busy);
  if (!room.scoring) return;
  byId("undo").hidden = blank;
  byId("new-sheet").hidden = !scene.sheet?.set_up || view.phase === "enter"; // the pad needs room
  byId("new-sheet").classList.toggle("main", blank);
  button("new-sheet").disabled = busy;
  mend.show(scene);
  forms.rest(busy);
  if (view !== before) drawSheet(view);
  if (blank && !before && byId("new-sheet").offsetWidth) mend.newSheet();
}

/** @param {View} view */
function drawSheet(view) {
  /** @param {Cell | null} cell @param {number} seat @param {string} round */
  function turn(cell, seat, round) {
    if (!cell) return make("td", "");
    const open = () => (cell.turn ? mend.mendTurn(cell, seat, round) : mend.mendPlayer(seat));
    const label = `${view.players[seat].name}, ${round}: ${cell.text}`;
    const entry = action(cell.text, open, cell.lost ? "bad" : "", label);
    return make("td", "", entry, cell.note && make("small", "", cell.note));
  }
  const names = seats(view).map((seat) => {
    const { name, playing, left } = view.players[seat];
    const open = action(name, () => mend.mendPlayer(seat), left ? "faint" : "", `Change ${name}`);
    return make("th", playing ? "points" : "", open);
  });
  const totals = seats(view).map((seat) => make("td", "", points(view.players[seat].score)));
  const rounds = view.sheet.map(({ label, title, cells }) =>
    tableRow(label, ...seats(view).map((seat) => turn(cells[seat], seat, title))),
  );
  const table = make(
    "table",
    "",
    make("caption", "faint handheld", make("span", "", "Tap a turn or a name to change it.")),
    make("thead", "", tableRow("Round", ...names)),
    make("tbody", "", ...rounds),
    make("tfoot", "", tableRow("Total", ...totals)),
  );
  const box = byId("sheet");
  const cells = String(view.sheet.flatMap((row) => row.cells).filter(Boolean).length);
  box.replaceChildren(table);
  if (box.dataset.cells === cells) return; // a turn that was corrected stays in sight
  box.dataset.cells = cells;
  follow(box, table.querySelector(".points"));
  box.scrollTop = box.scrollHeight;
}
