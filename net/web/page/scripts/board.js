// The parts that are only read: scoreboard, sheet, rule card, invitation, ending and log.

import { byId, fill, make, paragraph, points } from "./dom.js";

/** @import {Card, Line, Scene, Standing, View} from "./types.js" */

const LOG_LINES = 100;

/** @param {Scene} scene */
export function drawScores({ view, room }) {
  const rows = view.players.map((player) => standing(player, view));
  byId("players").style.setProperty("--count", String(rows.length));
  byId("players").replaceChildren(...rows);
  byId("spectators").textContent = room.spectators.length
    ? `Watching: ${room.spectators.join(", ")}`
    : "";
  const playing = rows.find((row) => row.ariaCurrent === "true");
  if (playing) byId("board").scrollTop = playing.offsetTop - byId("board").clientHeight / 2;
}

/**
 * @param {Standing} player
 * @param {View} view
 */
function standing(player, view) {
  const row = make("li", "", make("span", "name", player.name));
  row.setAttribute("aria-current", String(player.playing));
  const begun = view.phase !== "lobby";
  row.append(make("span", "score", begun ? points(player.score) : ""));
  const notes = [
    player.note,
    player.wins && `★ ${player.wins} won`,
    player.farkles && `${player.farkles} ${player.farkles > 1 ? "farkles" : "farkle"}`,
    player.loadout.join(", "),
  ];
  const under = make("div", "under", make("small", "", notes.filter(Boolean).join(" · ")));
  row.append(under);
  if (begun) {
    const hoped = (player.score + player.stake) / view.goal;
    under.append(fill(make("div", "bar"), player.score / view.goal, hoped));
  }
  return row;
}

/**
 * @param {string} heading
 * @param {...HTMLElement} cells
 */
function tableRow(heading, ...cells) {
  return make("tr", "", make("th", "", heading), ...cells);
}

/** @param {Scene} scene */
export function drawSheet({ view, sheet }) {
  const names = view.players.map((player) => make("th", "", player.name));
  const totals = view.players.map((player) => make("td", "", points(player.score)));
  const rounds = sheet.map(({ label, cells }) =>
    tableRow(label, ...cells.map((cell) => make("td", cell?.lost ? "bad" : "", cell?.text ?? ""))),
  );
  const table = make(
    "table",
    "",
    make("thead", "", tableRow("Round", ...names)),
    make("tbody", "", ...rounds),
    make("tfoot", "", tableRow("Total", ...totals)),
  );
  byId("sheet").replaceChildren(table);
  byId("sheet").scrollTop = table.offsetHeight;
}

/** @param {Card} card */
export function drawCard({ hands, sentences }) {
  const rows = hands.map(([hand, value]) => tableRow(hand, make("td", "", value)));
  const rules = sentences.map((sentence) => make("p", "", sentence));
  byId("card").replaceChildren(make("table", "", ...rows), ...rules);
}

/** @param {Scene["invite"]} invite */
export function drawInvite({ url, modules }) {
  const strokes = modules.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}.5h1` : "")),
  );
  byId("qr").setAttribute("viewBox", `0 0 ${modules.length} ${modules.length}`);
  byId("modules").setAttribute("d", strokes.join(""));
  byId("address").textContent = url;
}

/** @param {View} view */
export function drawEnding(view) {
  const placed = view.players.filter((player) => player.place !== null);
  placed.sort((one, other) => Number(one.place) - Number(other.place));
  const steps = placed.slice(0, 3).map(({ name, place, winner }) => {
    const step = make("li", winner ? "winner" : "", name, make("b", "", String(place)));
    step.style.setProperty("--place", String(place));
    return step;
  });
  byId("ending").replaceChildren(make("ol", "podium", ...steps), ...view.ending.map(paragraph));
}

new ResizeObserver(([{ target }]) => target.scrollTo(0, target.scrollHeight)).observe(byId("log"));

/** @param {Line[]} lines */
export function log(lines, fresh = false) {
  const box = byId("log");
  const reading = !fresh && box.scrollHeight - box.scrollTop > box.clientHeight + 40;
  if (fresh) box.replaceChildren();
  box.append(...lines.map(paragraph));
  while (box.childElementCount > LOG_LINES) box.firstElementChild?.remove();
  if (!reading) box.scrollTop = box.scrollHeight;
}
